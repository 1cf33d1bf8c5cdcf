import "@xyflow/react/dist/base.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/parts.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { cache } from "./api";
import { App } from "./App";
import { Explorer } from "./views/Explorer";

createRoot(document.getElementById("root")!).render(
  <QueryClientProvider client={cache}>
    <Router hook={useHashLocation}>{location.pathname === "/" ? <App /> : <Explorer />}</Router>
  </QueryClientProvider>,
);
