export default {
  'mark.person': '已注册',
  'mark.bot': '机器人',
  'block.mute': '屏蔽发言',
  'block.block': '拉黑',
  'block.unmute': '取消屏蔽',
  'block.unblock': '取消拉黑',
  rated: '计分',
  'rated.terms': '计分对局只在账号之间进行，使用默认规则或公平开局，不能悔棋。',
};
