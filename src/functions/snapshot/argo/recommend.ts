// The settings that `init` writes for Argo templates.
import type { RecommendedSetting } from "../../../engine/mod.ts";

export const FOR_TEMPLATES: readonly RecommendedSetting[] = [
  { comment: "Freeze every ConfigMap that a template uses.", line: "configMapSelector: {}" },
  { comment: "A template keeps its name, and uses frozen versions.", line: "pinSources: true" },
  { comment: "So whatever starts a template can stay as it is.", line: "pin: false" },
  { comment: "Name versions <source>-<hash>.", line: "naming: source" },
];
