// ndkit itself needs no configuration. This only shows that it runs under a strict content security policy.
import { defineConfig } from "vite";

const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

export default defineConfig({ preview: { headers: { "Content-Security-Policy": policy } } });
