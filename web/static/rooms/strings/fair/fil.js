export default { 'fair.uneven': 'Sadyang hindi pantay: tabla kapag perpekto ang laro.' };
