// These are asynchronous and work on files, so ../tables.test.ts checks CSV against NumPy instead. NumPy has no LibSVM.
export const notInNumPy = [
  "readCsv",
  "writeCsv",
  "writeCsvToBytes",
  "readLibsvm",
  "writeLibsvm",
  "writeLibsvmToBytes",
];

export const cases = {};
