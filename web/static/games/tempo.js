import { settings } from '../lib/storage.js';

/**
 * A beat in milliseconds, by the speed setting.
 * @type {Record<string, number>}
 */
const BEAT_MS = { slow: 400, normal: 210, fast: 90, off: 0 };
/** A long move speeds up, to last no more than this many usual beats. */
const MAX_BEATS = 45;

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** The pace of one move's animation. It goes by the clock: after a late step, the next ones wait less. */
export class Tempo {
  #wake = () => {};
  /** When the present wait ends, by Date.now. */
  #due = Date.now();
  #beatsLeft;

  /**
   * @param {Wire.Step[]} steps
   * @param {(step: Wire.Step) => number} beatsOf The game's `beats`.
   */
  constructor(steps, beatsOf) {
    this.beatsOf = beatsOf;
    const beats = (this.#beatsLeft = steps.reduce((sum, step) => sum + beatsOf(step), 0));
    const usual = reducedMotion.matches || document.hidden ? 0 : BEAT_MS[settings.speed.get()];
    this.beatMs = Math.min(usual, (usual * MAX_BEATS) / beats);
    this.skipped = !beats || !this.beatMs;
  }

  /**
   * Speeds up what is left, if it would not end by this time.
   * @param {number} deadline By Date.now.
   */
  endBy(deadline) {
    const now = Date.now();
    if (deadline <= now) return this.skip();
    if (this.#due + this.#beatsLeft * this.beatMs <= deadline) return;
    this.beatMs = (deadline - now) / (this.#beatsLeft || 1);
    this.#due = now;
    this.#wake();
  }

  skip() {
    this.skipped = true;
    this.#wake();
  }

  /** @param {number} beats @returns {Promise<void>} */
  wait(beats) {
    this.#beatsLeft -= beats;
    this.#due += beats * this.beatMs;
    // What is left is all late, so it is not drawn.
    this.skipped ||= Date.now() >= this.#due + this.#beatsLeft * this.beatMs;
    return new Promise((resume) => {
      this.#wake = resume;
      if (this.skipped || this.#due <= Date.now()) resume();
      else setTimeout(resume, this.#due - Date.now());
    });
  }

  /** @type {(element: Element, frames: Keyframe[], beats: number, afterBeats?: number) => void} */
  animate(element, frames, beats, afterBeats = 0) {
    const duration = beats * this.beatMs;
    const delay = afterBeats * this.beatMs;
    element.animate(frames, { duration, delay, easing: 'ease-in-out', fill: 'backwards' });
  }
}
