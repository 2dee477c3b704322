// The data, with each run's current fit and current batch.

import { h } from "../base/dom.js";
import { clipTo, polyline } from "../base/marks.js";
import { planeOf } from "../base/plotly.js";
import { lastAtMost, row } from "../base/unpack.js";
import { Pane } from "./pane.js";

export class SamplesPane extends Pane {
  /** @type {Scene["samples"]} */ samples;
  note = h("div", { class: "dl-key" });

  /** @param {import("./pane.js").Stage} stage */
  constructor(stage) {
    super(stage, "samples", "Data and fits");
    this.element.append(this.note);
  }

  /** @param {Scene["samples"]} samples */
  async show(samples) {
    this.element.hidden = !samples;
    const hasBatches = this.stage.runs.some((run) => run.path.fit?.batch);
    this.note.replaceChildren(
      `${samples?.note}${hasBatches ? "  ○ batch" : ""}`,
      ...(samples?.best
        ? ["  ", h("i", { class: "dl-band" }), samples.best.title.toLowerCase()]
        : []),
    );
    if (samples === this.samples) return;
    [this.samples, this.figure] = [samples, samples?.figure ?? null];
    await this.render();
  }

  mapping() {
    return planeOf(this.plot)?.range.join() ?? "";
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} time
   */
  paintOver(pen, time) {
    const plane = /** @type {import("../base/plotly.js").Plane} */ (planeOf(this.plot));
    const { runs, unit, focus } = this.stage;
    const inputs = this.samples?.inputs ?? [];
    let rings = 0;
    clipTo(pen, plane.frame);
    runs.forEach(({ path: { fit }, colour }, index) => {
      if (!fit) return;
      const frame = lastAtMost(fit.step, time);
      pen.globalAlpha = focus === null || focus === index ? 1 : 0.22;
      const curve = Array.from(
        row(fit.curve, frame),
        (y, i) => /** @type {Point} */ ([plane.x(inputs[i]), plane.y(y)]),
      );
      polyline(pen, curve, { colour, width: 2.2 * unit });
      if (!fit.batch) return;
      const [batch, radius] = [row(fit.batch, frame), (5 + 2.5 * (rings++ % 3)) * unit];
      pen.beginPath();
      for (let i = 0; i < batch.length; i += 2) {
        const [x, y] = [plane.x(batch[i]), plane.y(batch[i + 1])];
        pen.moveTo(x + radius, y);
        pen.arc(x, y, radius, 0, 2 * Math.PI);
      }
      pen.stroke();
    });
  }
}
