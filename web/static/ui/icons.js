import { svg } from '../lib/dom.js';

const STROKES = {
  menu: 'M4 7h16M4 12h16M4 17h16',
  close: 'M6 6l12 12M18 6L6 18',
  sliders: 'M4 7h8m4 0h4M4 17h4m4 0h8M14 4v6M10 14v6',
  person: 'M12 4a4 4 0 100 8 4 4 0 000-8M4.5 20c1-7 14-7 15 0',
  inbox: 'M4 13l3-8h10l3 8v6H4zM4 13h5l1 2.5h4l1-2.5h5',
  check: 'M5 13l4.5 4.5L19 7',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  share: 'M12 15V4M8 8l4-4 4 4M5 13v7h14v-7',
  download: 'M12 4v11M8 11l4 4 4-4M5 20h14',
  flag: 'M6 21V4M6 5h12l-3 4 3 4H6',
  undo: 'M9 5L4 10l5 5M4 10h11a4.5 4.5 0 010 9h-3',
  equal: 'M6 9h12M6 15h12',
  flip: 'M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4',
  eye: 'M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5',
  clock: 'M12 4a8 8 0 100 16 8 8 0 000-16M12 8v4l3 2',
  plus: 'M12 5v14M5 12h14',
  down: 'M5 9l7 7 7-7',
  first: 'M6 5v14M18 5l-7 7 7 7',
  previous: 'M15 5l-7 7 7 7',
  next: 'M9 5l7 7-7 7',
  last: 'M18 5v14M6 5l7 7-7 7',
};

/** @typedef {keyof typeof STROKES} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': true }, svg('path', { d: STROKES[name] }));
