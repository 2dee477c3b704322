// The race's one clock. It gathers speed, so that a run of 6 steps and one of 5,000 both show.

const SECONDS = 12;
const FIRST_STEPS_PER_SECOND = 2.5;

export class Clock {
  time = 0;
  steps = 0;
  speed = 1;
  playing = false;
  loops = false;
  isEven = false;
  #growth = 0;
  #rested = 0;

  /**
   * A clock that stood at the end stays at the end.
   * @param {number} steps
   */
  setSteps(steps) {
    this.time = this.isAtEnd && !this.playing ? steps : Math.min(this.time, steps);
    this.steps = steps;
    let [low, high] = [0, 4];
    for (let i = 0; i < 40; i++) {
      this.#growth = (low + high) / 2;
      if (this.#easedStep(SECONDS) > steps) high = this.#growth;
      else low = this.#growth;
    }
  }

  get isAtEnd() {
    return this.steps > 0 && this.time >= this.steps;
  }

  get duration() {
    return this.#secondsAt(this.steps) / this.speed;
  }

  /** @param {number} seconds Of playing from the start at the current speed. */
  timeAfter(seconds) {
    const elapsed = seconds * this.speed;
    return Math.min(this.isEven ? elapsed * this.#evenRate : this.#easedStep(elapsed), this.steps);
  }

  /** @param {number} seconds */
  tick(seconds) {
    if (!this.playing) return;
    if (this.time < this.steps) {
      this.time = this.timeAfter(this.#secondsAt(this.time) / this.speed + seconds);
      this.#rested = 0;
    } else if (!this.loops) this.playing = false;
    else if (this.#rested > 1.2) this.time = 0;
    else this.#rested += seconds;
  }

  toggle() {
    if (!this.playing && this.isAtEnd) this.time = 0;
    this.playing = !this.playing;
  }

  /** @param {number} time */
  seek(time) {
    this.playing = false;
    this.time = Math.max(0, Math.min(time, this.steps));
  }

  /** @param {number} count */
  stepBy(count) {
    this.seek(Math.floor(this.time) + count);
  }

  /** For those who ask for less motion, shows the finish instead. */
  restart() {
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.time = this.playing ? 0 : this.steps;
  }

  get #evenRate() {
    return Math.max(this.steps / SECONDS, FIRST_STEPS_PER_SECOND);
  }

  /** @param {number} seconds */
  #easedStep(seconds) {
    return (FIRST_STEPS_PER_SECOND * Math.expm1(this.#growth * seconds)) / this.#growth;
  }

  /** @param {number} time */
  #secondsAt(time) {
    return this.isEven
      ? time / this.#evenRate
      : Math.log1p((time * this.#growth) / FIRST_STEPS_PER_SECOND) / this.#growth;
  }
}
