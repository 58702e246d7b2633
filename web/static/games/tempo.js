import { settings } from '../lib/storage.js';

/**
 * A beat in milliseconds, by the speed setting.
 * @type {Record<string, number>}
 */
const BEAT_MS = { slow: 400, normal: 210, fast: 90, off: 0 };
/** A long relay hurries, to last no more than this many usual beats. */
const MOST_BEATS = 45;
/** @type {Record<string, number>} */
const BEATS = { lift: 1, relay: 1.5, capture: 3.5, sweep: 3, round: 6, place: 1, slide: 1.4, remove: 3 };

const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** @param {Wire.Step} step */
export const beatsOf = (step) =>
  step.step === 'drop' || step.step === 'ticks' ? step.holes.length : (BEATS[step.step] ?? 0);

/** The pace of one move's animation, which can be cut short. */
export class Tempo {
  #wake = () => {};

  /** @param {Wire.Step[]} steps */
  constructor(steps, budgetMs = Infinity) {
    const beats = steps.reduce((sum, step) => sum + beatsOf(step), 0);
    const usual = reducedMotion.matches || document.hidden ? 0 : BEAT_MS[settings.speed.get()];
    this.beatMs = Math.min(usual, (usual * MOST_BEATS) / beats, budgetMs / beats);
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
    const [duration, delay] = [beats * this.beatMs, afterBeats * this.beatMs];
    element.animate(frames, { duration, delay, easing: 'ease-in-out', fill: 'backwards' });
  }
}
