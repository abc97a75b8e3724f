// What a function tells the commands and the hosts, so that they need not know its kinds or formats.
import type { Path } from "../data/mod.ts";
import type { ObjectIndex, ObjectRef, Reference, Resource } from "../kube/mod.ts";

export interface Explainer {
  /** For an object that it generated under a name made from content. Undefined for any other. */
  lineage?(output: Resource): Lineage | undefined;
  /** Whether it names versions of this object by content, for other packages to refer to. */
  isVersioned?(source: Resource): boolean;
  /** The references of any object, as the function reads them. These win over the field specs. */
  references?(resource: Resource): readonly Reference[];
  /** The objects that go into what it generates from `source`, and that its output does not name. */
  inputs?(source: Resource, index: ObjectIndex): readonly Resource[];
  /** The fields of an object in which it keeps checksums. */
  checksums?(resource: Resource, index: ObjectIndex): readonly Checksum[];
  /** The parts of its sources that a graph draws, among all the objects of a render. */
  flow?(resources: readonly Resource[]): Flow;
}

/** What the versions of a content-named object have in common. */
export interface Lineage {
  /** The object that it is a version of. */
  readonly original: ObjectRef;
  /** What its name is a digest of: its own content, its source's snapshot, or its source's inputs. */
  readonly namedAfter: "content" | "source" | "inputs";
  /** A value inside it that changes with its name, and only then. */
  readonly derivedId?: string;
}

/** A field that changes when other objects do, so that a workload rolls. */
export interface Checksum {
  readonly path: Path;
  readonly inputs: readonly Resource[];
}

export interface Flow {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  /** The one of `nodes` that an object was generated from. */
  origin(output: Resource): GraphNode | undefined;
  /** The name that a generated object shares with its replicas, which are drawn as one node. */
  replicaGroup(output: Resource): string | undefined;
}

export interface GraphNode {
  /** Nodes with one key are one node. */
  readonly key: string;
  readonly shape: "written" | "generated" | "step" | "channel";
  readonly lines: readonly string[];
}

export interface GraphEdge {
  readonly from: GraphNode;
  readonly to: GraphNode;
  readonly arrow: "generates" | "isUsedBy" | "flowsTo";
}
