import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["target", "crates", "fuzz", "**/dist", "web/src/schema.d.ts"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["checker/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["web/src/**"], ...hooks.configs.flat.recommended },
];
