// What the reference says of each name: its signatures, its comments, its options or fields, and its members.
import ts from "typescript";
import { byName, checker, declarationOf, described, type Export } from "./api.ts";
import { type Comment, commentOf, isInternal } from "./comments.ts";
import { declaredText, inferredText, typeText } from "./types.ts";

export interface Field {
  readonly name: string;
  readonly type: string;
  readonly isOptional: boolean;
  readonly comment: Comment | undefined;
}

export interface Entry {
  readonly name: string;
  readonly code: readonly string[];
  readonly comments: readonly Comment[];
  readonly options?: readonly Field[];
  readonly fields?: readonly Field[];
  readonly members?: readonly Entry[];
}

const LINE_WIDTH = 110;

const typeOf = (symbol: ts.Symbol) => checker.getTypeOfSymbol(symbol);
const isOptional = (symbol: ts.Symbol) => (symbol.flags & ts.SymbolFlags.Optional) !== 0;
const withoutUndefined = (type: string) => type.replace(/ \| undefined(?=$| \|)/, "");
const isOptions = ({ name }: { name: string }) => name === "options";

function commentsOf(declarations: readonly (ts.Node | undefined)[]): Comment[] {
  return [...new Set(declarations)].flatMap((declaration) => commentOf(declaration) ?? []);
}

function nameOf(property: ts.Symbol): string {
  // A member such as `[Symbol.dispose]` has a made-up name.
  const isComputed = property.name.startsWith("__");
  return isComputed ? (ts.getNameOfDeclaration(declarationOf(property))?.getText() ?? "") : property.name;
}

function fieldOf(property: ts.Symbol, prefix = ""): Field {
  const declaration = property.declarations?.find(commentOf) ?? property.declarations?.[0];
  const type = declaration ? declaredText(declaration, typeOf(property)) : inferredText(typeOf(property));
  return {
    name: prefix + nameOf(property),
    type: isOptional(property) ? withoutUndefined(type) : type,
    isOptional: isOptional(property),
    comment: commentOf(declaration),
  };
}

/** A signature captures `dtype` and `out` by omitting them and adding them back, which loses their comments. */
function originalOf(property: ts.Symbol, options: ts.Type): ts.Symbol {
  if (property.declarations?.some(commentOf)) return property;
  const parts = options.isIntersection() ? options.types : [options];
  const omitted = parts.map((part) => part.aliasTypeArguments?.[0]?.getProperty(property.name));
  return omitted.find((found) => found !== undefined) ?? property;
}

/** The parameters, with a rest parameter of a tuple type spread out. */
function parametersOf(signature: ts.Signature) {
  const parameters = signature.parameters.flatMap((symbol) => {
    const [declaration, type] = [declarationOf(symbol) as ts.ParameterDeclaration, typeOf(symbol)];
    if (!declaration.dotDotDotToken || !checker.isTupleType(type)) return [{ declaration, type }];
    const labels = (type as ts.TupleTypeReference).target.labeledElementDeclarations ?? [];
    const items = checker.getTypeArguments(type as ts.TypeReference);
    return items.map((type, i) => ({ declaration: labels[i] as ts.ParameterDeclaration, type }));
  });
  return parameters
    .map((parameter) => ({ ...parameter, name: parameter.declaration.name.getText() }))
    .filter(({ declaration }) => declaration.type?.getText() !== "never[]");
}

function optionsOf(signatures: readonly ts.Signature[]): Field[] {
  const fields = signatures.flatMap(parametersOf).flatMap(({ name, type }) => {
    if (!isOptions({ name })) return [];
    const members = type.isUnion() ? type.types : [type];
    return members.flatMap((member) =>
      checker
        .getPropertiesOfType(checker.getApparentType(member))
        .map((property) => ({ ...fieldOf(originalOf(property, member)), isOptional: isOptional(property) })),
    );
  });
  // An option is required only if every overload that has it says so.
  const sorted = fields.toSorted((a, b) => +b.isOptional - +a.isOptional || +!a.comment - +!b.comment);
  const names = new Set(fields.map(({ name }) => name));
  return [...names].map((name) => sorted.find((field) => field.name === name) as Field);
}

function callText(name: string, signature: ts.Signature, hasOverloads: boolean): string {
  const parameters = parametersOf(signature).map((parameter) => {
    const { dotDotDotToken, questionToken, initializer } = parameter.declaration;
    const label = `${dotDotDotToken ? "..." : ""}${parameter.name.replace(/^_/, "")}${questionToken ? "?" : ""}`;
    // A table has the options. Only what tells overloads apart is shown here.
    if (isOptions(parameter)) {
      const demanded =
        hasOverloads && /(?:^| & )(\{.*\})$/.exec(parameter.declaration.type?.getText() ?? "")?.[1];
      const optional = initializer ? "?" : "";
      return label + optional + (demanded ? `: ${demanded.replaceAll("readonly ", "")}` : "");
    }
    const type = declaredText(parameter.declaration, parameter.type);
    return `${label}: ${questionToken ? withoutUndefined(type) : type}${initializer ? ` = ${initializer.getText()}` : ""}`;
  });
  const declaration = signature.declaration as ts.SignatureDeclaration;
  const result = name.startsWith("new ") ? "" : `: ${declaredText(declaration, signature.getReturnType())}`;
  const line = `${name}(${parameters.join(", ")})${result}`;
  return line.length <= LINE_WIDTH || parameters.length === 0
    ? line
    : `${name}(\n  ${parameters.join(",\n  ")},\n)${result}`;
}

function functionEntry(name: string, symbol: ts.Symbol, callee = name): Entry {
  const signatures = typeOf(symbol).getNonNullableType().getCallSignatures();
  const own = commentsOf(symbol.declarations ?? []);
  return {
    name,
    code: signatures.map((signature) => callText(callee, signature, signatures.length > 1)),
    comments: own.length > 0 ? own : commentsOf(signatures.map(({ declaration }) => declaration)),
    options: optionsOf(signatures),
  };
}

function isCallable(symbol: ts.Symbol): boolean {
  return typeOf(symbol).getNonNullableType().getCallSignatures().length > 0;
}

/** The public properties, but not those that another entry describes, as a base class's does. */
function ownProperties(type: ts.Type, owner: ts.Symbol, bases: readonly ts.Type[]): ts.Symbol[] {
  return type.getProperties().filter(({ name, declarations = [] }) => {
    const declaration = declarations[0];
    if (!declaration || isInternal(declaration) || declaration.getSourceFile().isDeclarationFile)
      return false;
    // An override with no comment of its own has nothing to add.
    if (
      !declarations.some(commentOf) &&
      bases.some((base) => checker.getPropertiesOfType(base).some((inherited) => inherited.name === name))
    )
      return false;
    const parentName = ts.getNameOfDeclaration(declaration.parent as ts.Declaration);
    const parent = parentName && checker.getSymbolAtLocation(parentName);
    return parent === undefined || parent.name === owner.name || !described.has(parent);
  });
}

function heritageText(declaration: ts.ClassDeclaration | ts.InterfaceDeclaration): string {
  const bases = declaration.heritageClauses?.find(
    ({ token }) => token === ts.SyntaxKind.ExtendsKeyword,
  )?.types;
  const names = (bases ?? [])
    .map((base) => checker.getTypeAtLocation(base).symbol)
    .filter((base) => described.has(base));
  return names.length > 0 ? ` extends ${names.map(({ name }) => name).join(", ")}` : "";
}

function classEntry({ name, symbol }: Export): Entry {
  const declaration = declarationOf(symbol) as ts.ClassDeclaration | ts.InterfaceDeclaration;
  const isClass = ts.isClassDeclaration(declaration);
  const isAbstract = (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Abstract) !== 0;
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const bases = isClass
    ? (type.getBaseTypes() ?? []).filter(
        (base) => base.symbol && (described.has(base.symbol) || base.symbol.name === "Error"),
      )
    : [];
  const instance = ownProperties(type, symbol, bases);
  const statics = isClass
    ? ownProperties(
        typeOf(symbol),
        symbol,
        bases.map((base) => typeOf(base.symbol)),
      )
    : [];
  const constructors = (isClass && !isAbstract ? typeOf(symbol).getConstructSignatures() : []).filter(
    ({ declaration }) =>
      declaration && !isInternal(declaration) && !declaration.getSourceFile().isDeclarationFile,
  );
  const methodEntry = (method: ts.Symbol) => {
    const qualified = `${name}.${nameOf(method)}`.replace(".[", "[");
    return functionEntry(qualified, method, statics.includes(method) ? qualified : nameOf(method));
  };
  const keyword = isClass ? `${isAbstract ? "abstract " : ""}class` : "interface";
  return {
    name,
    code: [
      `${keyword} ${symbol.name}${heritageText(declaration)}`,
      ...constructors.map((signature) => callText(`new ${name}`, signature, false)),
      ...type.getCallSignatures().map((signature) => callText("", signature, false)),
    ],
    comments: commentsOf([declaration, ...constructors.map(({ declaration }) => declaration)]),
    options: optionsOf(constructors),
    fields: [...statics, ...instance]
      .filter((property) => !isCallable(property))
      .map((property) => fieldOf(property, statics.includes(property) ? `${symbol.name}.` : "")),
    members: [statics, instance].flatMap((list) => list.filter(isCallable).map(methodEntry).sort(byName)),
  };
}

export function entryOf(item: Export): Entry {
  const { name, symbol } = item;
  if (symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)) return classEntry(item);
  if (symbol.flags & ts.SymbolFlags.Value && isCallable(symbol)) return functionEntry(name, symbol);
  const declaration = declarationOf(symbol);
  const comments = commentsOf([declaration]);
  if (!ts.isTypeAliasDeclaration(declaration))
    return { name, code: [`const ${name}: ${declaredText(declaration, typeOf(symbol))}`], comments };
  // A generic alias is a rule, which its comment explains better than its text does.
  const parameters = declaration.typeParameters?.map(({ name }) => name.text).join(", ");
  const rest = parameters ? `<${parameters}>` : ` = ${typeText(declaration.type)}`;
  const line = `type ${symbol.name}${rest}`;
  return {
    name,
    code: [line.replace(new RegExp(`(?=.{${LINE_WIDTH}})(.{1,${LINE_WIDTH - 4}}) \\| `, "g"), "$1\n  | ")],
    comments,
  };
}
