// The parts of the API's answers that the page reads (docs/api.md), and the page's own shared types.
export {};

declare global {
  type Children = import("preact").ComponentChildren;
  type ApiError = import("./src/main/resources/sluice/dashboard/page/api.js").ApiError;
  type Params = Record<string, string>;
  type Line = { name: string; values: (number | null)[] };
  type Order = { verb: string; target: string; circuit?: string; routes?: string; label?: string; choices?: string[] };

  type Failure = { at: number; reason: string };
  type Credit = { work: string; held: number; granted: number };
  type ByClass = { winning: number; window: number; sealing: number };

  type Alert = {
    critical: boolean;
    title: string;
    detail: string;
    remedy: string;
    job: string;
    node: string;
    dismissible: boolean;
  };
  type Summary = {
    node: string;
    life: string;
    at: number;
    age_millis: number;
    nodes_stopped: number;
    nodes: number;
    nodes_answering: number;
    devices: number;
    devices_serving: number;
    unfinished_jobs: number;
    gateways_silent: number;
    has_upstream: boolean;
    has_chain: boolean;
    alert_count: number;
    alerts: Alert[];
  };

  type Deadline = {
    index: number;
    open_epoch: number;
    challenge_at: number;
    opens_at: number;
    closes_at: number;
    awaited: number[];
    unsure: number[];
    requested: number[];
    on_chain: number[];
    state: string;
  };
  type ChainAudit = {
    compared: number;
    unchecked: number;
    wrong_count: number;
    wrong: { sector: string; kind: string; at: number; reason: string }[];
  };
  type ChainMiner = {
    miner: string;
    circuit: string;
    height: number | null;
    current: boolean;
    fault: string;
    deadlines: Deadline[];
    audit: ChainAudit;
  };
  type ChainStatus = { at: number; safe_millis: number | null; safe_reason: string; miners: ChainMiner[] };

  type UsageLine = { day: string; miner: string; kind: string; proofs: number; failures: number; card_seconds: number };
  type Usage = {
    from: string;
    to: string;
    by: ("day" | "miner" | "kind")[];
    rows: UsageLine[];
    total: UsageLine;
    gateways: string[];
    silent_gateways: string[];
  };

  type Load = { stage: string; capacity: number; busy: number; idle: number; blocked: number; credits: Credit[] };
  type Flow = {
    bottleneck: { cause: string; stage: string | null; sentence: string };
    stages: Load[];
    device_time: { cause: string; share: number }[];
    waiting_partitions: number;
    seconds: number;
  };
  type Trend = {
    rates_since: number;
    at: number[];
    unfinished_jobs: number[];
    waiting_partitions: number[];
    kinds: { kind: string; per_minute: number[]; latency_ms: (number | null)[] }[];
  };

  type Device = {
    model: string;
    fallback: string;
    hedge: boolean;
    memory: { total: number; budget: number; used: number };
    resident: { circuit: string; host_bytes: number; device_bytes: number; kept: boolean }[];
  };
  type NodeWorker = {
    name: string;
    mode: string;
    reason: string;
    circuits: string[];
    refusals: Record<string, string>;
    slots: ByClass;
    in_flight: ByClass;
    done: number;
    device: Device | null;
  };
  type ClusterNode = {
    name: string;
    state: string;
    roles: string[];
    pid: number;
    silent_millis: number;
    restarts: number;
    last_failure: Failure | null;
    restartable: boolean;
    buffers: number;
    workers: NodeWorker[];
    memory: Record<
      `${"resident" | "accounted" | "unaccounted" | "parameter" | "slot" | "runtime" | "budget"}_bytes`,
      number
    >;
  };
  type NodePage<Extra> = { at: number; total: number; unheard: string[]; nodes: ({ node: ClusterNode } & Extra)[] };
  type Lane = {
    device: string;
    busy: number;
    known_since: number;
    known_until: number | null;
    working_since: number | null;
    spans: { phase: string; start: number; millis: number }[];
  };

  type Actor = {
    path: string;
    party: string;
    state: string;
    mailbox: number;
    handled: number;
    per_second: number;
    handling_micros: number;
    delay_millis: number;
    restarts: number;
    last_failure: Failure | null;
  };
  type ActorDetail = {
    node: string;
    node_state: string;
    actor: Actor;
    credits: Credit[];
    partitions: { job: string; partition: number; attempt: number; circuit: string; stage: string }[];
    messages: { kind: string; sender: string; at: number }[] | null;
  };

  type Job = {
    id: string;
    request_id: string;
    gateway: string;
    kind: string;
    circuit: string;
    miner: string;
    sector: string;
    state: string;
    partitions: string[];
    accepted_at: number;
    ended_at: number | null;
    expected_at: number | null;
    error: string;
    remedy: string;
    waiting_for: string;
  };
  type JobList = {
    at: number;
    total: number;
    gateways: number;
    jobs: Job[];
    next: string | null;
    silent_gateways: string[];
  };
  type Attempt = {
    partition: number;
    number: number;
    gpu: string;
    synth: string;
    started_at: number | null;
    ended_at: number | null;
    outcome: string | null;
    stage: string | null;
    error: string;
    times: Record<string, number> | null;
  };
  type RouteRule = { miner: string | null; kind: string; route: string };
  type Outcome = { verdict: string; millis: number; reason: string };
  type ProverTally = Record<"proved" | "verified" | "invalid" | "failed" | "mean_millis" | "max_millis", number>;
  type Comparison = {
    upstream: string;
    fault: string;
    since: number;
    routes: { rules: RouteRule[] };
    kinds: {
      kind: string;
      requests: number;
      dropped: number;
      fell_back: number;
      disagreements: number;
      sluice: ProverTally;
      upstream: ProverTally;
    }[];
    disagreements: {
      at: number;
      kind: string;
      miner: string;
      request_id: string;
      route: string;
      sluice: Outcome;
      upstream: Outcome;
    }[];
  };
  type ComparedGateway = { name: string; answering: boolean; comparison: Comparison };
  type JobDetail = { job: Job; faulty_sectors: string[]; attempts: Attempt[] };
}
