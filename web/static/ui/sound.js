import { settings } from '../lib/storage.js';

/** Each sound is a few soft knocks: pitches in hertz, and the seconds that each rings for. */
const SOUNDS = {
  drop: { pitches: [760], ring: 0.05 },
  store: { pitches: [430], ring: 0.09 },
  capture: { pitches: [520, 660, 880], ring: 0.12 },
  swap: { pitches: [660, 430, 660], ring: 0.12 },
  turn: { pitches: [590, 790], ring: 0.2 },
  end: { pitches: [390, 490, 590, 780], ring: 0.35 },
};

/** @type {AudioContext | undefined} */
let audio;

// Browsers allow sound only once the page has been pressed.
addEventListener('click', () => settings.sound.get() && (audio ??= new AudioContext()).resume(), true);

/** @param {keyof typeof SOUNDS} name */
export function playSound(name) {
  if (audio?.state !== 'running' || !settings.sound.get()) return;
  const { pitches, ring } = SOUNDS[name];
  let start = audio.currentTime;
  for (const pitch of pitches) {
    const tone = new OscillatorNode(audio, { type: 'triangle', frequency: pitch * (0.98 + Math.random() / 25) });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.07, start).exponentialRampToValueAtTime(0.001, start + ring);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + ring);
    start += 0.085;
  }
}
