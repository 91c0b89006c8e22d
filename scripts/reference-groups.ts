// A TypeDoc plugin that arranges the API reference by topic, which it takes from where each export is defined.
import { type Application, Comment, CommentTag, Converter, ReflectionKind } from "typedoc";

/** The package, and for the array's own functions also their family. */
function topicOf(path: string): string | undefined {
  const [, name, family] = /packages\/(\w+)\/src\/(?:functions\/(\w+)\/)?/.exec(path) ?? [];
  return name && (family ? `@ndkit/${name}: ${family}` : `@ndkit/${name}`);
}

export function load(app: Application): void {
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    const symbol = context.getSymbolFromReflection(reflection);
    const topic = topicOf(symbol?.declarations?.[0].getSourceFile().fileName ?? "");
    if (!symbol || !topic || !reflection.parent?.kindOf(ReflectionKind.ExportContainer)) return;
    reflection.comment ??= new Comment();
    const { blockTags } = reflection.comment;
    if (reflection.parent.isProject())
      blockTags.push(new CommentTag("@category", [{ kind: "text", text: topic }]));
    // Most operations are constants made from a row, which TypeDoc would list as variables.
    const isCallable = context.checker.getTypeOfSymbol(symbol).getCallSignatures().length > 0;
    if (isCallable) blockTags.push(new CommentTag("@group", [{ kind: "text", text: "Functions" }]));
  });
}
