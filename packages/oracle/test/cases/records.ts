// NumPy has no RecordIO. packages/formats checks these against the format's layout and other programs' files.
export const notInNumPy = [
  "readRecords",
  "openRecords",
  "writeRecords",
  "writeRecordsToBytes",
  "packImageRecord",
  "unpackImageRecord",
];

export const cases = {};
