// The shapes of the settings form. `ui/form.py` writes them.

interface Field {
  path: string;
  kind:
    | "log"
    | "linear"
    | "near_one"
    | "count"
    | "choice"
    | "switch"
    | "text"
    | "colour"
    | "formula"
    | "math"
    | "button";
  label: string;
  value: any;
  help?: string;
  range?: Point;
  options?: [group: string, value: string, title: string][];
  placeholder?: string;
  auto?: boolean;
  half?: boolean;
  captioned?: boolean;
  aside?: Remark | null;
}

/** What is said of a field's text, with a mended text for each way to read it. */
interface Remark {
  message: string;
  offers: string[];
}

interface Section {
  id: string;
  title: string;
  fields: Field[];
  more?: Field[];
  run?: { index: number; colour: string; shape: string; removable: boolean };
}

interface Form {
  sections: Section[];
  error: (Remark & { path: string }) | null;
}
