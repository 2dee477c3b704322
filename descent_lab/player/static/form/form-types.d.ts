// The shapes of the settings form. `ui/form.py` writes them.

interface Field {
  path: string;
  kind:
    | "log"
    | "linear"
    | "near_one"
    | "count"
    | "choice"
    | "adder"
    | "segments"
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
  /** In `segments`, the group says what the choice does. */
  options?: [group: string, value: string, title: string][];
  placeholder?: string;
  auto?: boolean;
  half?: boolean;
  captioned?: boolean;
  aside?: Remark | null;
  /** With the text that was refused, which the field keeps until it is mended. */
  refusal?: Remark & { text: string | null };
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
  tag?: string;
  history?: { undo: boolean; redo: boolean };
  run?: { id: number; colour: string; shape: string; removable: boolean };
}

interface Form {
  sections: Section[];
}
