export default {
  'agents.title': '卡拉棋智能体',
  'agents.about': '使用 Kalah Game Protocol 的程序无需修改即可在此对弈。',
  'agents.ladder': '天梯',
  'agents.none': '还没有智能体使用令牌连接过。',
  'agents.games': '{count} 局',
  'agents.watch': '观战',
  'agents.provisional': '问号表示等级分尚不稳定。',
  'agents.connect': '连接智能体',
  'agents.freeplay': '在 freeplay 模式下会连续对局：每排 {pits} 洞，每洞 {seeds} 子，每步 {seconds} 秒。',
  'agents.token': '要加入天梯，请把 auth:token 设为你自己的一串较长的密钥。令牌相同即为同一智能体。',
  'agents.token.member':
    '本站仅限会员：请把 auth:token 设为机器人的令牌，机器人可在账号页面创建。同一个令牌就是同一个程序。',
  'agents.off': '站长已关闭程序接入，目前无法连接。',
  'agents.tournament': '举办智能体比赛',
};
