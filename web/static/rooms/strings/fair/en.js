export default { 'fair.uneven': 'Uneven on purpose: best play is a draw.' };
