// Preloaded to stand for a platform that has a binary of koffi, but none of ndkit's.
const { dlopen } = process;

process.dlopen = (module, path, ...flags) => {
  if (path.endsWith("ndkit.node")) throw new Error("this process has no addon");
  return dlopen(module, path, ...flags);
};
