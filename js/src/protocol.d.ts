// Written by js/protocol.py. Change the Python, and run that again.

export interface Option {
  value: number | string;
  label: string;
}
export interface Look {
  color: string;
  shape: string;
  dash: string;
  hollow: boolean;
}
export interface ColumnRow {
  id: number;
  name: string;
  aside?: string;
  levels?: number;
  is_typed?: boolean;
  reason?: string;
  hint?: string;
}
export interface Screening {
  ids: Array<number>;
  figures: Array<string>;
  ranks: Array<number>;
  weak: Array<boolean>;
}
export interface Ticks {
  ticked: Array<number>;
  roles: Record<string, string>;
  barred: Array<number>;
  categorical: Array<number>;
  n_with_missing_codes: number;
  sort: string;
}
export interface Horizon {
  value: number;
  text: string;
  low: number;
  high: number;
}
export interface Export {
  what: string;
  label: string;
  formats: Array<string>;
}
export interface Header {
  outcomes: Array<Option>;
  outcome: number;
  values: Array<string>;
  positive: number;
  is_cut: boolean;
  horizon: Horizon | null;
  question: string;
  status: string;
  can_impute: boolean;
  can_pin: boolean;
  n_ticked: number;
  method: string;
  exports: Array<Export>;
  sections: Array<Option>;
}
export interface NamePiece {
  text: string;
  is_shared: boolean;
}
export interface LegendRow {
  id: number;
  name: string;
  pieces: Array<NamePiece>;
  own_name: string;
  tags: Array<string>;
  look: Look;
  auc: string;
  cross_validated: string;
  new_data: string;
  itmd: string;
  is_current: boolean;
  is_pin: boolean;
  is_hidden: boolean;
  is_aside: boolean;
  has_own_cutoff: boolean;
}
export interface Legend {
  rows: Array<LegendRow>;
  is_empty: boolean;
  has_models: boolean;
  new_tables: Array<string>;
  new_table: string | null;
  scales: Array<Option>;
  scale: string;
}
export interface Thumb {
  place: number;
  text: string;
  in_units: string | null;
  condition: string;
}
export interface Tile {
  label: string;
  zone: string;
  value: string;
  interval: string;
  cross_validated: string;
  new_data: string;
  new_data_note: string;
}
export interface Counts {
  header: Array<string>;
  rows: Array<Array<string>>;
  note: string;
}
export interface Readout {
  low: number;
  high: number;
  thumbs: Array<Thumb>;
  is_probability: boolean;
  predictor: Array<string> | null;
  rule: string;
  targets: Array<string>;
  prevalence: string;
  prevalence_in_use: string;
  tiles: Array<Tile>;
  counts: Counts;
}
export interface Cursor {
  x: number;
  y?: number;
  color?: string;
  shape?: string;
  hollow?: boolean;
}
export interface PlotText {
  x: number;
  y: number;
  text: string;
  align: string;
}
export interface Key {
  text: string;
  kind: string;
  look: Look;
}
export interface ColorBar {
  label: string;
  ends: Array<string>;
  stops: Array<string>;
}
export interface Margin {
  top: number;
  right: number;
  bottom: number;
  left: number;
}
export interface Frame {
  description: string;
  margin: Margin;
  height: number;
  keys: Array<Key>;
  texts: Array<PlotText>;
  color_bar: ColorBar | null;
  colors: Array<string>;
}
export interface Table {
  title: string;
  header: Array<string>;
  rows: Array<Array<string>>;
  notes: Array<string>;
}
export interface Control {
  name: string;
  label: string;
  options: Array<Option>;
  value: number | string;
}
export interface Tab {
  tabs: Array<Option>;
  open: string | null;
  layout: "none" | "one" | "two" | "wide";
  controls: Array<Control>;
  tables: Array<Table>;
  note: string;
  is_pending: boolean;
}
export interface Steps {
  can_undo: boolean;
  can_redo: boolean;
}
export interface Place {
  widget: string;
  table: string;
  notebook: string;
  cell: string;
}
export interface Sections {
  columns: Array<ColumnRow>;
  screening: Screening | null;
  ticks: Ticks;
  header: Header;
  legend: Legend;
  readout: Readout | null;
  frames: Record<string, Frame>;
  cursors: Record<string, Array<Cursor>>;
  notes: Array<string>;
  tab: Tab;
  steps: Steps;
  is_working: boolean;
}
export interface PeculiarValue {
  cell: string | null;
  label: string;
  reading: "as is" | "missing" | "number";
  number: string;
}
export interface ColumnDetails {
  name: string;
  label: string;
  hint: string;
  uses: Array<string>;
  is_identifier: boolean;
  is_numeric: boolean;
  can_be_categorical: boolean;
  is_categorical: boolean;
  levels: Array<string>;
  reference: string;
  is_outcome: boolean;
  cases: Array<string>;
  threshold: string;
  peculiar: Array<PeculiarValue>;
}
export interface RowChoice {
  column: number;
  levels: Array<string>;
  chosen: Array<string>;
  low: string;
  high: string;
}
export interface StudyDetails {
  rows: Array<RowChoice>;
  held_out: Array<RowChoice>;
  time: number | null;
  horizon: string;
  outcome_values: Array<string>;
  censored: string;
  weights: number | null;
  groups: Array<number>;
  impute: boolean;
  auc_interval: string;
  subjects: string;
}
export interface Hovered {
  x: number;
  y: number;
  color: string;
  lines: Array<string>;
}
export interface Reply {
  ticket?: string;
  error?: string;
  notice?: string;
  progress?: number | null;
  settings?: Record<string, unknown>;
  filename?: string;
  code?: string;
  column?: ColumnDetails;
  study?: StudyDetails;
  row_choice?: RowChoice;
  hovered?: Hovered | null;
}
export type Message =
  | { type: "AddTerm"; id: number; transform: "log" | "spline" | "interaction"; other?: number | null }
  | { type: "AllowIdentifier"; id: number }
  | { type: "AskCode"; kind: "library" | "widget" }
  | { type: "AskSettings" }
  | { type: "Cancel" }
  | { type: "ChooseRows"; purpose: "rows" | "held_out"; id: number; levels: Array<string>; low?: string; high?: string }
  | { type: "ClickCurve"; x: number; y: number }
  | { type: "DescribeColumn"; id: number }
  | { type: "DescribeRows"; id: number }
  | { type: "DescribeStudy" }
  | { type: "Download"; what: string; ending: string; greyscale?: boolean; title?: string; sections?: Array<string> | null; internal?: string }
  | { type: "Drag"; thumb: number; place: number; gesture: string }
  | { type: "DragHorizon"; place: number; gesture: string }
  | { type: "HideCurve"; id: number; is_hidden: boolean }
  | { type: "Hover"; x: number; y: number }
  | { type: "KeepOwnCutoff"; id: number; is_kept: boolean }
  | { type: "OpenTab"; tab: string | null }
  | { type: "OverlayEach" }
  | { type: "Pin" }
  | { type: "ReadCell"; id: number; cell: string | null; reading: "as is" | "missing" | "number"; number?: string }
  | { type: "ReadCodesAsMissing" }
  | { type: "Redo" }
  | { type: "RemoveCurves"; ids: Array<number> }
  | { type: "RenameCurve"; id: number; name: string }
  | { type: "Restore"; json: string }
  | { type: "Select"; method: "plain" | "stepwise" | "lasso" | "ridge" | "firth" | "best"; count?: string }
  | { type: "SetAucInterval"; method: string }
  | { type: "SetCases"; id: number; levels: Array<string> }
  | { type: "SetCategorical"; id: number; is_on: boolean }
  | { type: "SetCensored"; value: string }
  | { type: "SetControl"; name: string; value: string }
  | { type: "SetGroups"; ids: Array<number> }
  | { type: "SetImpute"; is_on: boolean }
  | { type: "SetLabel"; id: number; label: string }
  | { type: "SetOutcome"; id: number }
  | { type: "SetPositive"; value: string }
  | { type: "SetPrevalence"; text: string }
  | { type: "SetReference"; id: number; level: string }
  | { type: "SetRule"; rule: string }
  | { type: "SetScale"; scale: string }
  | { type: "SetSubjects"; word: string }
  | { type: "SetTarget"; thumb: number; text: string }
  | { type: "SetThreshold"; id: number; text: string }
  | { type: "SetTime"; id: number | null }
  | { type: "SetWeights"; id: number | null }
  | { type: "ShowCurve"; id: number }
  | { type: "Step"; thumb: number; direction: number }
  | { type: "Tick"; ids: Array<number>; is_on: boolean }
  | { type: "TypeCutoff"; thumb: number; text: string; in_units: boolean }
  | { type: "TypeHorizon"; text: string }
  | { type: "Undo" }
  | { type: "UseColumn"; id: number; use: "marker" | "lower marker" | "risk" | "model" }
  | { type: "Watch"; viewer: string; is_watching: boolean };
