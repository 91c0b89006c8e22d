export const cases = {};

export const notInNumPy = ["compareScalars", "fromMxnetCode", "isValidPrimitive", "toMxnetCode"];
