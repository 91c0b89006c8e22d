// A Windows library names the file that each of its imports comes from, and would then load only in one called node.exe.
// So the addon fills in its own table of imports, from whichever program has loaded it.

/** C that defines the pointers through which functions that are declared `dllimport` are called. */
export function emitImports(names: readonly string[]): string {
  return [
    '#include "system.h"',
    ...names.map((name) => `void *__imp_${name};`),
    "__attribute__((constructor)) static void find_node_api(void) {",
    ...names.map((name) => `  __imp_${name} = find_in_program("${name}");`),
    "}\n",
  ].join("\n");
}
