export default { 'fair.uneven': '棋盘特意不对称：双方不失误即和棋。' };
