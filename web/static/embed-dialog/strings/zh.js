export default {
  'embedding.title': '嵌入',
  'embedding.snippet': '用于你自己网页的 HTML',
  'embedding.hint': '它会实时显示棋盘，结束后可以回放。其中没有聊天，也不能下棋。',
  'embedding.pupil': '嵌入的棋盘不显示学生的名字。但这段 HTML 含有本局的链接，而对局页面会显示他们的名字。',
  'embedding.closed': '本站仅限成员访问，因此对局不能嵌入。',
  'embedding.copy': '复制 HTML',
  'embedding.copied': 'HTML 已复制。',
  'embedding.copyYourself': 'HTML 已选中，请自行复制。',
  'embedding.picture': '图片',
  'embedding.alt': '{title}：第 {ply} 步的棋盘',
  'embedding.save': '保存为 {format}',
};
