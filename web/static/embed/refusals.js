/** Whether asking again would get the same refusal. @param {{ code: string }} problem */
export const isFinal = ({ code }) => code !== 'unavailable' && code !== 'rate_limited';
