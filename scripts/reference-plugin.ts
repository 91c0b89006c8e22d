// A TypeDoc plugin. It arranges the API reference by topic, and spells out how each operation is called.
import { type Application, Comment, CommentTag, Converter, ReflectionKind } from "typedoc";
import ts from "typescript";

/** The package, and for the array's own functions also their family. */
function topicOf(symbol: ts.Symbol): string {
  const path = symbol.declarations?.[0].getSourceFile().fileName ?? "";
  const [, name, family] = /packages\/(\w+)\/src\/(?:functions\/(\w+)\/)?/.exec(path) ?? [];
  return name === "ndarray" && family ? `@ndkit/${name}: ${family}` : `@ndkit/${name}`;
}

/** The options that a signature captures in its type parameters, which costs them their doc comments. */
const CAPTURED: Partial<Record<string, string>> = {
  dtype: "The dtype to compute in.",
  out: "An array to write the result to.",
};

/** The call and its options, as Markdown. The signature itself is mostly the arithmetic of dtypes and shapes. */
function usageOf(name: string, signature: ts.Signature, checker: ts.TypeChecker): string {
  const names = signature.parameters.map(({ name, valueDeclaration }) => {
    const parameter = valueDeclaration as ts.ParameterDeclaration;
    return parameter.dotDotDotToken
      ? `...${name}`
      : checker.isOptionalParameter(parameter)
        ? `${name}?`
        : name;
  });
  const options = signature.parameters.find(({ name }) => name === "options");
  const fields = options ? checker.getTypeOfSymbol(options).getNonNullableType().getProperties() : [];
  const list = fields.map((field) => {
    const meaning = ts.displayPartsToString(field.getDocumentationComment(checker)).replace(/\s+/g, " ");
    return `- \`options.${field.name}\` ${meaning || (CAPTURED[field.name] ?? "")}`;
  });
  return [`\`${name}(${names.join(", ")})\``, "", ...list].join("\n");
}

export function load(app: Application): void {
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    const symbol = context.getSymbolFromReflection(reflection);
    if (symbol === undefined) return;
    const addTag = (tag: `@${string}`, text: string) => {
      reflection.comment ??= new Comment();
      reflection.comment.blockTags.unshift(new CommentTag(tag, [{ kind: "text", text }]));
    };
    if (reflection.parent?.isProject()) addTag("@category", topicOf(symbol));

    // Most operations are constants or properties made from a row, which TypeDoc would not show as callable.
    const isMethod = reflection.kindOf(ReflectionKind.Property) && reflection.parent?.name === "NDArray";
    if (!isMethod && !reflection.kindOf(ReflectionKind.Variable)) return;
    const signature = context.checker.getTypeOfSymbol(symbol).getCallSignatures().at(-1);
    if (signature === undefined) return;
    addTag("@group", isMethod ? "Methods" : "Functions");
    addTag("@usage", usageOf(reflection.name, signature, context.checker));
  });
}
