// Types as a reader wants them. A signature's own text is mostly the arithmetic of dtypes and shapes, so a type
// parameter is shown as its constraint, and a computed type as what it can come to.
import ts from "typescript";
import { checker, declarationOf, described, resolveAlias } from "./api.ts";

function union(members: string[]): string {
  const parts = members.flatMap((member) => (/[(<{]/.test(member) ? [member] : member.split(" | ")));
  const shown = [...new Set(parts)].filter((part) => part !== "never");
  return shown.join(" | ").replace("false | true", "boolean");
}

/** Longer type arguments say less than the name alone does. */
const MAX_ARGUMENTS_LENGTH = 50;
const MIN_NAMED_MEMBERS = 4;

/** The public unions, such as `DType`, from the largest down. The compiler forgets their names inside another union. */
const namedUnions = [...described.keys()]
  .filter(({ flags }) => flags & ts.SymbolFlags.TypeAlias)
  .map((symbol) => ({ name: symbol.name, type: checker.getDeclaredTypeOfSymbol(symbol) as ts.UnionType }))
  .filter(({ type }) => type.isUnion() && type.types.length >= MIN_NAMED_MEMBERS)
  .sort((a, b) => b.type.types.length - a.type.types.length);

function unionText(members: readonly ts.Type[], isDefinition = false): string {
  const named = namedUnions.find(({ type }) => type.types.every((part) => members.includes(part)));
  if (named && !isDefinition)
    return union([named.name, unionText(members.filter((part) => !named.type.types.includes(part)))]);
  // A subclass adds nothing to its base, and any run of typed arrays is "a typed array".
  const isSubclass = (part: ts.Type) =>
    part.symbol?.flags & ts.SymbolFlags.Class &&
    members.some((base) => base !== part && base.isClass() && checker.isTypeAssignableTo(part, base));
  const texts = members.filter((part) => !isSubclass(part)).map((part) => inferredText(part));
  const isTypedArray = (text: string) => /^\w+\d(Clamped)?Array\b/.test(text);
  const hasMany = texts.filter(isTypedArray).length >= MIN_NAMED_MEMBERS;
  const shown = texts
    .map((text) => (hasMany && isTypedArray(text) ? "TypedArray" : text))
    .map((text) => (text.includes("=>") ? `(${text})` : text));
  return (
    union(shown.sort((a, b) => +/^(null|undefined)$/.test(a) - +/^(null|undefined)$/.test(b))) || "never"
  );
}

/** For a type that has no text worth showing. With `isDefinition`, it is spelled out even if it has a name. */
export function inferredText(type: ts.Type, isDefinition = false): string {
  const bound = checker.getBaseConstraintOfType(type) ?? type;
  const alias = bound.aliasSymbol;
  if (alias && described.has(alias) && !isDefinition) return alias.name;
  if (bound.isUnion()) return unionText(bound.types, isDefinition);
  if (bound.symbol?.name === "NDArray") {
    const [dtype] = checker.getTypeArguments(bound as ts.TypeReference);
    return dtype.isStringLiteral() ? `NDArray<"${dtype.value}">` : "NDArray";
  }
  if (described.has(bound.symbol)) return bound.symbol.name;
  if (checker.isArrayType(bound))
    return `${inferredText(checker.getTypeArguments(bound as ts.TypeReference)[0])}[]`;
  const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;
  return checker.typeToString(bound, undefined, flags).replaceAll("<ArrayBufferLike>", "");
}

function symbolOf(node: ts.TypeReferenceNode): ts.Symbol {
  return resolveAlias(checker.getSymbolAtLocation(node.typeName) as ts.Symbol);
}

function referenceText(node: ts.TypeReferenceNode, type?: ts.Type): string {
  const symbol = symbolOf(node);
  const declaration = declarationOf(symbol);
  if (ts.isTypeParameterDeclaration(declaration))
    return declaration.constraint ? typeText(declaration.constraint) : symbol.name;

  const isOurs = !declaration.getSourceFile().isDeclarationFile;
  const args = node.typeArguments ?? [];
  if (symbol.name === "NoInfer" || symbol.name === "Readonly") return typeText(args[0]);
  // Its bound is the item alone, since the compiler stops at the recursion.
  if (symbol.name === "Nested") return "any";
  if (isOurs && ts.isTypeAliasDeclaration(declaration) && !described.has(symbol))
    return args.length > 0
      ? inferredText(type ?? checker.getTypeFromTypeNode(node), ts.isTypeAliasDeclaration(node.parent))
      : typeText(declaration.type);
  if (symbol.name === "NDArray" || symbol.name === "Drawn")
    return inferredText(checker.getTypeFromTypeNode(node));

  // Arguments for constrained parameters of our own types only carry a dtype, a shape or a flag.
  const { typeParameters } = declaration as ts.InterfaceDeclaration;
  const shown = args.filter((_, i) => !(isOurs && typeParameters?.[i].constraint));
  const list = shown.map((arg) => typeText(arg)).join(", ");
  return list === "" || (isOurs && list.length > MAX_ARGUMENTS_LENGTH)
    ? symbol.name
    : `${symbol.name}<${list}>`;
}

/** The node's own text, with the types inside it simplified. */
function withSimplerParts(node: ts.Node): string {
  if (node.getChildCount() === 0) return node.getText();
  const parts = node.getChildren().filter((child) => !ts.isJSDoc(child));
  return parts
    .map((child, i) => {
      const space = i > 0 && child.getStart() > child.getFullStart() ? " " : "";
      return space + (ts.isTypeNode(child) ? typeText(child) : withSimplerParts(child));
    })
    .join("")
    .replace(/([([]) /g, "$1")
    .replace(/,? ([)\]])/g, "$1")
    .replace("; }", " }");
}

/** @param type The node's type where it is used, which is more exact if the node lies in a generic alias. */
export function typeText(node: ts.TypeNode, type?: ts.Type): string {
  if (ts.isTypeReferenceNode(node)) return referenceText(node, type);
  if (ts.isUnionTypeNode(node)) return union(node.types.map((member) => typeText(member)));
  if (ts.isConditionalTypeNode(node)) return union([typeText(node.trueType), typeText(node.falseType)]);
  if (ts.isTypeQueryNode(node) || ts.isIndexedAccessTypeNode(node))
    return inferredText(type ?? checker.getTypeFromTypeNode(node), ts.isTypeAliasDeclaration(node.parent));
  if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) {
    const keys = checker.getTypeFromTypeNode(node.type).getProperties();
    return union(keys.map(({ name }) => `"${name}"`)) || "string";
  }
  if (ts.isParenthesizedTypeNode(node)) return withSimplerParts(node).replace(/^\((\w+)\)$/, "$1");
  if (ts.isIntersectionTypeNode(node)) {
    // `Unless` only turns a mismatch of shapes into a compile error.
    const parts = node.types.filter((part) => !part.getText().startsWith("Unless<"));
    return [...new Set(parts.map((part) => typeText(part)))].join(" & ");
  }
  if (ts.isArrayTypeNode(node)) {
    const item = typeText(node.elementType);
    return / (\||=>) /.test(item) && !/^[({]/.test(item) ? `(${item})[]` : `${item}[]`;
  }
  return withSimplerParts(node);
}

/** The type of a parameter, a property or a constant. */
export function declaredText(declaration: ts.Declaration, type: ts.Type): string {
  const node = (declaration as ts.PropertyDeclaration).type;
  return node ? typeText(node, type) : inferredText(type);
}
