// How an uploaded file was read. `ui/preview.py` writes it.

interface PreviewRow {
  /** Among the rows that hold anything. A jump means that some are not shown. */
  place: number;
  line: number;
  role: "above" | "headings" | "used" | "left out" | "unread";
  reason: string | null;
  /** Titles and notes have only their text. */
  cells?: string[];
  text?: string;
  point?: string[] | null;
  canBeUsed?: boolean;
}

interface FileSetting {
  key: string;
  label: string;
  value: string;
  options: [value: string, title: string][];
}

interface Preview {
  name: string;
  columns: string[];
  /** Where x and y are among the columns. */
  axes: number[];
  moreColumns: number;
  heading: number;
  rows: PreviewRow[];
  used: number | null;
  leftOut: [reason: string, count: number][];
  notes: string[];
  problem: string | null;
  answers: [reading: string, keys: object][];
  settings: FileSetting[];
}
