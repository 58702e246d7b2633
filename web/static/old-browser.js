// Tells a browser that is too old for the client. It is ES5 and imports nothing, so that any browser can run it.
(function () {
  // These came with Chrome 92 and Safari 15.4, and with Firefox 101.
  var isNewEnough =
    'at' in Array.prototype && (!CSS.supports('-moz-appearance', 'none') || CSS.supports('height', '1svh'));
  if (isNewEnough) return;

  [
    ['en', 'This browser is too old for Melonpit. Update it, or open this link in another.'],
    ['fil', 'Masyadong luma ang browser na ito para sa Melonpit. I-update ito, o buksan ang link sa iba.'],
    ['zh-Hans', '这个浏览器太旧，无法运行 Melonpit。请更新，或用其他浏览器打开此链接。'],
    ['en', 'Chrome 92+, Android System WebView 92+, iOS 15.4+, Firefox 101+'],
  ]
    .reverse()
    .forEach(function (line) {
      var notice = document.createElement('p');
      notice.className = 'notice';
      notice.lang = line[0];
      notice.textContent = line[1];
      document.body.insertBefore(notice, document.body.firstChild);
    });
})();
