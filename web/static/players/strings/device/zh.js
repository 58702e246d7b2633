export default {
  'error.too_many_players': '此设备已有 {most} 位玩家。请先在账号页移除一位。',
  'players.newGuest': '以新访客身份下棋',
  'signedOut.named': '{name} 已在此设备上被退出登录。',
  'signedOut.unnamed': '此设备已被退出登录。',
  'signedOut.why.account': '修改密码或在其他设备上操作后，就会这样。',
  'signedOut.why.guest': '如果你创建了账号，请登录，对局都在账号里。如果你用的是班级登录卡，可能需要换一张新的。',
  'signedOut.why.card': '请用登录卡登录。如果卡已失效，请向老师要一张新的。',
  'signedOut.signIn': '重新登录',
  'seat.notified': '这条通知是发给此设备上另一位玩家的',
  'seat.switch': '以 {name} 的身份下棋',
  'seat.account': '如果你有账号，登录后即可入座。',
  'seat.signIn': '登录',
  'seat.guest':
    '访客的座位保留在当初入座的浏览器或应用里。请在那里打开这盘棋，再打开“设置”，选“换到其他设备”，就能得到在这里使用的链接和登录码。',
  'seat.code': '我有登录码',
};
