import { hasString, t } from '../lib/i18n.js';

const LONGEST_NAME = 18;

/**
 * A long name must not push the rest of a sentence off a phone.
 * @param {string} name
 */
export const shorten = (name) =>
  [...name].length > LONGEST_NAME ? `${[...name].slice(0, LONGEST_NAME - 1).join('')}…` : name;

/**
 * Who is at the table. `me` is the seat that is spoken to as "you".
 * @typedef {{ game: Wire.GameKind, names: string[], me?: Wire.Seat | null }} Company
 */

/** @type {(company: Company, key: string, seat: number, values?: Record<string, string | number>) => string} */
export const about = ({ names, me }, key, seat, values) =>
  t(seat === me ? `${key}.you` : key, { name: shorten(names[seat]), ...values });

/**
 * What some moves did, as sentences: the moves first, then what came of them.
 * @type {(company: Company, moves: Wire.SeatMove[], steps: Wire.Step[]) => string[]}
 */
export function narrate(company, moves, steps) {
  const said = moves.map(({ seat, move }) => {
    if (company.game !== 'watermelon') return about(company, 'told.sow', seat, { pit: move });
    return about(company, move.length > 1 ? 'told.slide' : 'told.place', seat, { from: move[0], to: move.slice(-1) });
  });
  const relays = steps.filter(({ step }) => step === 'relay').length;
  if (relays) said.push(t('told.relays', { count: relays }));
  // A race runs on until a hand must choose again or both have stopped.
  const lastStop = steps.some(({ step }) => step === 'again')
    ? null
    : steps.filter(({ step }) => step === 'stop').pop();
  for (const step of steps) {
    if (step.step === 'capture') said.push(about(company, 'told.capture', step.seat, { count: step.count }));
    else if (step.step === 'remove')
      said.push(
        about(company, 'told.remove', 1 - step.seat, {
          count: step.points.length,
          points: [...step.points].join(', '),
        }),
      );
    else if (step.step === 'sweep') said.push(about(company, 'told.sweep', step.seat, { count: step.count }));
    else if (step.step === 'again') said.push(about(company, `told.again.${company.game}`, step.seat));
    else if (step === lastStop) said.push(t('told.race.over'));
    else if (step.step === 'stop' || step.step === 'pass') said.push(about(company, `told.${step.step}`, step.seat));
    else if (step.step === 'round') {
      const count = step.burnt.flat().length;
      said.push(t(count ? 'told.round.burnt' : 'told.round', { round: step.round, count }));
    }
  }
  return said;
}

/**
 * Whose turn it is.
 * @type {(company: Company, toMove: Wire.Seat[], position: Wire.Position) => string}
 */
export function turnText(company, toMove, position) {
  const mine = company.me != null && toMove.includes(company.me);
  if (toMove.length > 1) return t(mine ? 'turn.race.you' : 'turn.race');
  return about(company, 'to_place' in position && position.to_place[toMove[0]] ? 'turn.place' : 'turn', toMove[0]);
}

/**
 * Who won, and why.
 * @type {(company: Company, result: Wire.Outcome, position?: Wire.Position) => [string, string]}
 */
export function resultText(company, { winner, reason }, position) {
  if (reason === 'aborted') return [t('result.aborted'), t('reason.aborted')];
  const [most, least] = position && 'stores' in position ? [...position.stores].sort((a, b) => b - a) : [];
  const values = { name: winner === null ? '' : shorten(company.names[1 - winner]), most, least };
  const key = [winner !== null && 1 - winner === company.me && `reason.${reason}.you`, `reason.${reason}`].find(
    (key) => key && hasString(key),
  );
  return [winner === null ? t('result.draw') : about(company, 'result.win', winner), key ? t(key, values) : ''];
}

/**
 * The last two sentences say the most, and fit a phone.
 * @param {string[]} sentences
 */
export const briefly = (sentences) => sentences.slice(sentences.join('').length > 80 ? -2 : 0).join(' ');
