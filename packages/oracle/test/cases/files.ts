// These are asynchronous and work on files, so ../files.test.ts checks them against NumPy instead.
export const notInNumPy = [
  "loadGguf",
  "loadNamed",
  "loadHeader",
  "save",
  "saveNamed",
  "saveToBytes",
  "saveNamedToBytes",
];

export const cases = {};
