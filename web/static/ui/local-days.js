// Days by the reader's own time zone.

/** The reader's own date, such as `2026-01-31`. */
export function today() {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())).toJSON().slice(0, 10);
}

/**
 * Local midnight, `daysOn` days after a date.
 * @type {(date: string, daysOn: number) => string}
 */
export function midnight(date, daysOn) {
  const day = new Date(`${date}T00:00`);
  day.setDate(day.getDate() + daysOn);
  return day.toJSON();
}
