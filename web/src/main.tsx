import "./styles/base.css";
import "./styles/shell.css";
import "./styles/parts.css";
import "./styles/desk.css";
import "./styles/views.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { useAddress } from "./address";
import { cache } from "./api";
import { App } from "./App";
import { keepSigningOut } from "./signing-out";
import { Explorer } from "./views/Explorer";

keepSigningOut();

createRoot(document.getElementById("root")!).render(
  <QueryClientProvider client={cache}>
    <Router hook={useAddress}>{location.pathname === "/" ? <App /> : <Explorer />}</Router>
  </QueryClientProvider>,
);
