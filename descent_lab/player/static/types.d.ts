// The shapes of what Python sends. `manifest.py`, `parts.py`, `layers.py` and `inspector.py` write them.

type Numbers = (Float64Array | Float32Array | Uint32Array | Int16Array | Uint8Array) & {
  shape: number[];
};
type Point = [number, number];
type Box = [left: number, right: number, bottom: number, top: number];
type Figure = { data: any[]; layout: any };
type Edit = { action: string; [detail: string]: unknown };
type Send = (edit: Edit) => void;
type Mode = "race" | "inspect" | "probe" | "points";

/** Degrees turned from the map's own direction, degrees above the ground, and 1 to fill the pane. */
type Camera = [turn: number, tilt: number, closeness: number];

/** How a race is being looked at. Null leaves the choice to the view. */
interface Framing {
  zoom: Box | null;
  follow: boolean;
  field: boolean;
  camera: Camera | null;
  trueHeights: boolean;
  inspectIn3D: boolean;
  measure: string;
  progress: string;
  logMeasure: boolean;
  logProgress: boolean;
}

type Switch = { [Key in keyof Framing]: Framing[Key] extends boolean ? Key : never }[keyof Framing];

interface Theme {
  paper: string;
  ink: string;
  muted: string;
  grid: string;
  parts: string[];
  template: object;
}

interface Path {
  step: Numbers;
  x: Numbers;
  y: Numbers;
  height: Numbers;
  trueHeight: Numbers;
  loss: Numbers;
  /** The loss itself, where `loss` is measured from the minimum. */
  f?: Numbers;
  gradient: Numbers;
  distance?: Numbers;
  /** How it converges, in words. */
  order?: string;
  fit?: { step: Numbers; curve: Numbers; batch?: Numbers };
  [measure: string]: any;
}

interface Standing {
  /** Stays with the run when others come and go. */
  id: number;
  part: string;
  label: string;
  colour: string;
  shape: string;
  dash: string;
  place: number;
  status: string;
  verdict: string;
  steps: number;
  final_loss: number;
  steps_to_target: number | null;
  f_evaluations: number;
  gradient_evaluations: number;
  hessian_evaluations: number;
  equation?: string;
}

type Run = Standing & { path: Path };

interface Scene {
  title: string;
  formula: string;
  caption: { name: string; terms: string[] };
  teaches: string;
  view: Box;
  landscape: Figure;
  variables: [string, string];
  isWarped: boolean;
  trueHeights: { z: Numbers; axis: object };
  samples?: {
    figure: Figure;
    inputs: Numbers;
    note: string;
    columns: [x: string, y: string];
    best: { title: string; equation: string; loss: number } | null;
  };
}

interface PointsList {
  axes: [string, string];
  note: string;
  rows: {
    kind: string;
    values: [x: number, y: number, loss: number];
    forms: (string | null)[];
    eigenvalues: [number, number] | null;
    start: Point;
  }[];
}

interface ContourMap {
  figure: Figure;
  sampled: Box;
  key: string;
  /** On the lattice of `x` and `y`, row by row. */
  readings: Record<"x" | "y" | "f" | "gx" | "gy", Numbers>;
  field: Record<"x" | "y" | "dx" | "dy" | "strength", Numbers>;
}

interface KeyEntry {
  label: string;
  title: string;
  colours: string[];
}

interface Layer {
  key: KeyEntry[];
  /** How many starts to ask for next, if more are worth it. */
  finer: number | null;
}

interface Basins extends Layer {
  view: Box;
  /** Rows from the top, columns, and RGBA. */
  pixels: Numbers;
}

interface Swarm extends Layer {
  step: Numbers;
  /** Frames, axes, dots. Their running sums are places, counted in `spacing` from `origin`. */
  moves: Numbers;
  origin: Point;
  spacing: Point;
  colour: Numbers;
  colours: string[];
}

interface Axes {
  measures: Record<string, { even: any; log?: any }>;
  progress: Record<string, { even: any; log: any }>;
  margin: object;
}

interface Show {
  mode?: Mode;
  run?: number;
  field?: boolean;
  measure?: string;
  progress?: string;
}

interface LessonStage {
  id: string;
  title: string;
  stage: number;
  stages: number;
  question: string;
  watch: string;
  attempt: string;
  show: Show;
  index?: string;
}

interface Manifest {
  start: Point;
  steps: number;
  target: number;
  /** How the runs got their rates, in words. */
  rates: string;
  runs: Standing[];
  axes: Axes;
  theme: string;
  scene: string;
  contour: string;
  /** In an offline page, the map of the zoom that it opens with. */
  closeUp?: string;
  probe: string | null;
  points: string | null;
  inspectors: (string | null)[];
  layers?: string[];
  /** The framing that the server knows of, or that an offline page opens with. */
  framing?: string;
  lesson?: LessonStage;
  error?: string | null;
  notice?: string | null;
}

interface Conics {
  centre: Numbers;
  a: Numbers;
  b: Numbers;
  through: Numbers;
  open: Numbers;
}

interface Inspection {
  summary: string;
  equations: string[];
  steps: number;
  rows: { symbol: string; meaning: string; values: Numbers; part: number | null; isList?: true }[];
  constants: { symbol: string; value: number }[];
  parts: Numbers[];
  partNames: string[];
  measuredAt: Numbers | null;
  simplex: Numbers | null;
  radius: Numbers | null;
  rates: Numbers | null;
  variables: [string, string];
  biasCorrection: boolean | null;
  alternative?: { name: string; moves: Numbers };
  model?: Conics;
  truth?: Conics;
  search?: Record<
    | "alpha"
    | "reach"
    | "change"
    | "gain"
    | "tangentEnd"
    | "armijoEnd"
    | "holds"
    | "direction"
    | "trials"
    | "firstTrial",
    Numbers
  >;
}

interface Probe {
  point: Point;
  problem?: string;
  f: number;
  gradient: Numbers;
  steepest: number;
  downhill: number;
  slopes: Numbers;
  rates: Numbers;
  truth: Numbers;
  taylor: Numbers;
  best: number | null;
  rises: number | null;
  bestPoint: Numbers;
}

declare const Plotly: any;
