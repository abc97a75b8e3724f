// The looks that prune takes at a cluster: what each reads, and what it makes of a forbidden list.
import {
  ignorableError,
  infoResult,
  type Result,
  toResult,
  warningResult,
} from "../../engine/mod.ts";
import { isTarget, usageFinder } from "../../functions/snapshot/core/mod.ts";
import type { Api } from "../../io/kubernetes/mod.ts";
import { groupKind } from "../../kube/mod.ts";
import {
  type Application,
  readApplications,
  readTrackingConfigs,
  type TrackingConfig,
} from "../applications.ts";
import { type InventoryItem, isVersion } from "../inventory-item.ts";
import { type Inventory, type InventoryReader, inventoryReader } from "../inventory.ts";
import type { ClusterSettings } from "../settings.ts";
import { releaseTime, type Tracking, trackingFinder } from "../tracking.ts";
import { findRendered } from "./claims.ts";
import { decide, type Decision, type RetentionPolicy } from "./retention.ts";

export interface SurveyOptions extends Omit<RetentionPolicy, "now" | "veto">, ClusterSettings {
  /** The key of Argo CD's tracking label, where its `argocd-cm` cannot be read. */
  readonly trackingLabel?: string;
  /** Returns the time, in milliseconds since 1970. */
  readonly clock: () => number;
}

export interface Look {
  readonly decisions: readonly Decision[];
  readonly results: readonly Result[];
}

const FORBIDDEN_LIST = "prune/forbidden-list";
const USED_FROM_OUTSIDE = "may be used from outside its namespace";

export function isUnused({ reason }: Decision): boolean {
  return reason === undefined;
}

/** Returns the tracking to take off a version that stays, if any. */
export function trackingToRelease({ reason, claim }: Decision): Tracking | undefined {
  return reason !== undefined && claim?.state === "superseded" ? claim.tracking : undefined;
}

export class Survey {
  readonly #readInventory: InventoryReader;
  #configs: Promise<TrackingConfig[]> | undefined;
  #applications: Promise<Application[] | undefined> | undefined;

  constructor(private readonly api: Api, private readonly options: SurveyOptions) {
    this.#readInventory = inventoryReader(api, options.scope, options.settings);
  }

  /** Reads everything afresh. Nothing counts as unused unless its UID is in `planned`. */
  async look(planned?: ReadonlySet<string>): Promise<Look> {
    this.#applications = undefined;
    return this.#judge(await this.#readInventory(), planned);
  }

  /**
   * Stops reading once it is plain that there is nothing to do. More of the cluster could only add
   * reasons to keep a version, or settle a claim that is `possible`.
   */
  async quickLook(): Promise<Look> {
    const isSettled = (decision: Decision) =>
      !isUnused(decision) && (decision.claim?.state ?? "wanted") === "wanted";
    const inventory = await this.#readInventory(async (part) =>
      (await this.#decide(part)).decisions.every(isSettled)
    );
    return this.#judge(inventory);
  }

  async #judge(inventory: Inventory, planned?: ReadonlySet<string>): Promise<Look> {
    const { scope, ignored } = this.options;
    const { usual = [], outside = [], other = [] } = Object.groupBy(
      inventory.forbidden,
      ({ need }) => need,
    );
    if (usual[0]) throw usual[0].error;
    const results = other.map(({ kind }) => groupKind(kind)).map((kind) =>
      warningResult(
        FORBIDDEN_LIST,
        `you may not list ${kind}, so the copies that were pinned into that kind stay`,
      )
    );
    const unseen = outside.length > 0 && !ignored.includes(FORBIDDEN_LIST);
    const look = await this.#decide(inventory, ({ uid }) => {
      if (unseen) return USED_FROM_OUTSIDE;
      return planned?.has(uid) === false ? "unused only since the first look" : undefined;
    });
    if (look.decisions.some(({ reason }) => reason === USED_FROM_OUTSIDE)) {
      const kinds = outside.map(({ kind }) => `${kind.kind}s`).join(", ");
      const message =
        `you may not list ${kinds} outside namespace ${scope}, so nothing is deleted; ` +
        `if none of those uses its versions, add --set ignore=${FORBIDDEN_LIST}`;
      results.push(toResult(ignorableError(FORBIDDEN_LIST, message)));
    }
    return { decisions: look.decisions, results: [...results, ...look.results] };
  }

  async #decide(inventory: Inventory, veto?: RetentionPolicy["veto"]): Promise<Look> {
    const { objects } = inventory;
    const { trackingLabel, clock } = this.options;
    if (!objects.some(isVersion)) return { decisions: [], results: [] };
    const configs = await (this.#configs ??= readTrackingConfigs(this.api));
    const trackingOf = trackingFinder(configs, trackingLabel);
    const decideWith = (applications: readonly Application[] = []) =>
      decide(inventory, { trackingOf, applications }, { ...this.options, now: clock(), veto });

    // Applications are large, so they are read only if they could change a decision.
    const decisions = decideWith();
    const rendered = findRendered(objects, usageFinder(objects.filter(isTarget)));
    const isOld = (version: InventoryItem) => trackingOf(version) && !rendered.has(version);
    const isOpen = (decision: Decision) =>
      isOld(decision.version) || isUnused(decision) && releaseTime(decision.version);
    if (!decisions.some(isOpen)) return { decisions, results: [] };

    const applications = await (this.#applications ??= readApplications(this.api));
    const notice =
      "you may not list Applications, so what they want is judged by what they have applied";
    return {
      decisions: decideWith(applications),
      results: applications ? [] : [infoResult(notice)],
    };
  }
}
