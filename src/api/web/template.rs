//! The HTML that starts every page. Askama escapes each value.

use std::collections::BTreeSet;

use askama::Template;

#[derive(Template)]
#[template(
    ext = "html",
    source = r##"<!doctype html>
<html lang="en" data-site-name="{{ site_name }}"{% if has_about_page %} data-has-about-page{% endif %}>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="theme-color" content="#16432e">
<title>{{ title }}</title>
<meta name="description" content="{{ description }}">
<meta property="og:type" content="website">
<meta property="og:site_name" content="{{ site_name }}">
<meta property="og:title" content="{{ title }}">
<meta property="og:description" content="{{ description }}">
<meta property="og:url" content="{{ url }}">
<meta property="og:image" content="{{ image }}">
<meta property="og:image:width" content="{{ image_size[0] }}">
<meta property="og:image:height" content="{{ image_size[1] }}">
{%- if let Some(alt) = image_alt %}
<meta property="og:image:alt" content="{{ alt }}">
{%- endif %}
<meta name="twitter:card" content="summary_large_image">
{%- if is_members_only %}
<meta name="members-only" content="true">
<meta name="robots" content="noindex">
{%- endif %}
{%- if let Some(room) = room %}
<meta name="room" content="{{ room }}">
{%- endif %}
<script async fetchpriority="high" type="module" src="{{ files }}/bundle/early.js"></script>
<link rel="stylesheet" href="{{ files }}/bundle/styles.css">
<script defer src="{{ files }}/old-browser.js"></script>
<script type="module" src="{{ files }}/bundle/main.js"></script>
{%- for module in modules %}
<link rel="modulepreload" href="{{ files }}/{{ module }}">
{%- endfor %}
{%- for style in styles %}
<link rel="preload" as="style" href="{{ files }}/{{ style }}">
{%- endfor %}
<link rel="icon" type="image/svg+xml" href="{{ files }}/images/icon.svg">
<link rel="apple-touch-icon" href="{{ files }}/images/icon-192.png">
<link rel="manifest" href="{{ base }}/manifest.webmanifest">
</head>
<body>
<p class="splash"><img src="{{ files }}/images/icon.svg" alt="{{ site_name }}" width="96" height="96"><br><a href="">Reload · <span lang="fil">I-reload</span> · <span lang="zh-Hans">重新加载</span></a></p>
<noscript><p class="notice">{{ site_name }} needs JavaScript. <span lang="fil">Kailangan ng {{ site_name }} ang JavaScript.</span> <span lang="zh-Hans">{{ site_name }} 需要启用 JavaScript。</span></p></noscript>
</body>
</html>
"##
)]
pub(super) struct PageTemplate<'a> {
    pub site_name: &'a str,
    /// Whether the host has given a contact or rules.
    pub has_about_page: bool,
    pub title: &'a str,
    pub description: &'a str,
    pub is_members_only: bool,
    /// The page's public address.
    pub url: &'a str,
    /// The public address of the picture for a link's preview.
    pub image: &'a str,
    /// Its width and height.
    pub image_size: [u32; 2],
    pub image_alt: Option<&'a str>,
    /// JSON, from which a room's page is drawn before its socket has opened.
    pub room: Option<&'a str>,
    /// The site's base path.
    pub base: &'a str,
    /// Where the client's files are served, with the base path.
    pub files: &'a str,
    pub modules: BTreeSet<&'a str>,
    pub styles: BTreeSet<&'a str>,
}
