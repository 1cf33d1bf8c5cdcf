import { defineConfig } from "vite";

// The bundle is committed, so that `cargo install` needs no Node.
export default defineConfig({
  build: {
    outDir: "../crates/server/dashboard",
    emptyOutDir: true,
    // The theme switch needs `light-dark()` to be left as it is.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "LICENSES.md" },
    rolldownOptions: {
      output: { entryFileNames: "static/app.js", assetFileNames: "static/app[extname]" },
      checks: { moduleLevelDirective: false },
    },
  },
});
