// The field in which a teacher chooses who plays whom. It needs classes/strings.
import { fill, h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, iconButton } from '../ui/controls.js';
import { versus } from '../ui/seats.js';

/** @typedef {{ player: Wire.Player, label: string }} Candidate */

/** Two presses on names make a pair, by seat. @param {Candidate[]} candidates */
export function pairsField(candidates) {
  /** @type {Candidate[][]} */
  let pairs = [];
  /** @type {Candidate | undefined} */
  let first;
  const list = h('ul.list');
  const buttons = candidates.map((candidate) => button(h('bdi.person', candidate.label), () => press(candidate)));

  /** @param {Candidate} candidate */
  function press(candidate) {
    if (first && first !== candidate) pairs.push([first, candidate]);
    first = first ? undefined : candidate;
    draw();
  }

  /** @param {Candidate[]} pair */
  function pairItem(pair) {
    const names = pair.map(({ label }) => label);
    const split = () => {
      pairs = pairs.filter((each) => each !== pair);
      draw();
      buttons[candidates.indexOf(pair[0])].focus();
    };
    return h(
      'li.item',
      h('span', versus(names)),
      iconButton('close', t('friendly.split', { first: names[0], second: names[1] }), split),
    );
  }

  function draw() {
    // A paired name keeps its place, so that the others don't move under the finger.
    candidates.forEach((candidate, at) =>
      set(buttons[at], {
        'aria-pressed': candidate === first,
        disabled: pairs.some((pair) => pair.includes(candidate)),
      }),
    );
    fill(list, pairs.map(pairItem));
  }

  draw();
  return {
    element: h('fieldset', h('legend', t('friendly.pairs.how')), h('div.pairing', buttons), list),
    pairs: () => pairs.map((pair) => pair.map(({ player }) => player.id)),
  };
}
