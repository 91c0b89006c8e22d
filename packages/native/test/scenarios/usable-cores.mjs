import { usableCores } from "@ndkit/native";

console.log(JSON.stringify(usableCores()));
