import { settings } from '../lib/storage.js';

/**
 * A beat in milliseconds, by the speed setting.
 * @type {Record<string, number>}
 */
const BEAT_MS = { slow: 400, normal: 210, fast: 90, off: 0 };
/** A long move speeds up, to last no more than this many usual beats. */
const MAX_BEATS = 45;

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** The pace of one move's animation, which can be cut short. */
export class Tempo {
  #wake = () => {};

  /**
   * @param {Wire.Step[]} steps
   * @param {(step: Wire.Step) => number} beatsOf The game's `beats`.
   */
  constructor(steps, beatsOf, budgetMs = Infinity) {
    this.beatsOf = beatsOf;
    const beats = steps.reduce((sum, step) => sum + beatsOf(step), 0);
    const usual = reducedMotion.matches || document.hidden ? 0 : BEAT_MS[settings.speed.get()];
    this.beatMs = Math.min(usual, (usual * MAX_BEATS) / beats, budgetMs / beats);
    this.skipped = !beats || !this.beatMs;
  }

  skip() {
    this.skipped = true;
    this.#wake();
  }

  /** @param {number} beats @returns {Promise<void>} */
  wait(beats) {
    return new Promise((resume) => {
      this.#wake = resume;
      if (this.skipped) resume();
      else setTimeout(resume, beats * this.beatMs);
    });
  }

  /** @type {(element: Element, frames: Keyframe[], beats: number, afterBeats?: number) => void} */
  animate(element, frames, beats, afterBeats = 0) {
    const duration = beats * this.beatMs;
    const delay = afterBeats * this.beatMs;
    element.animate(frames, { duration, delay, easing: 'ease-in-out', fill: 'backwards' });
  }
}
