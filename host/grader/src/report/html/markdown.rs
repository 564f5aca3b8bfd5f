//! A comment's Markdown as HTML. A stranger's plugin may have written it, so nothing in it may run or load.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::report::right_to_left::isolated;

/// `drawing_of` may give HTML to stand in place of a code block's text.
pub(super) fn to_html(markdown: &str, drawing_of: impl Fn(&str) -> Option<String>) -> String {
    let mut parser = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    let mut events = Vec::new();
    let mut kept_links = Vec::new();
    while let Some(event) = parser.next() {
        match event {
            Event::Start(start @ Tag::CodeBlock(_)) => {
                let lines =
                    parser.by_ref().map_while(|event| if let Event::Text(text) = event { Some(text) } else { None });
                let code = lines.fold(String::new(), |code, text| code + &text);
                match drawing_of(code.trim_end_matches('\n')) {
                    Some(drawing) => events.push(Event::Html(drawing.into())),
                    None => {
                        events.extend([
                            Event::Start(start),
                            Event::Text(isolated(&code).into_owned().into()),
                            Event::End(TagEnd::CodeBlock),
                        ]);
                    }
                }
            }
            Event::Html(text) | Event::InlineHtml(text) | Event::Text(text) => {
                events.push(Event::Text(isolated(&text).into_owned().into()));
            }
            Event::Code(text) => events.push(Event::Code(isolated(&text).into_owned().into())),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => {}
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                let is_web = dest_url.starts_with("https://") || dest_url.starts_with("http://");
                kept_links.push(is_web);
                events.extend(is_web.then_some(event));
            }
            Event::End(TagEnd::Link) => events.extend((kept_links.pop() == Some(true)).then_some(event)),
            _ => events.push(event),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

#[cfg(test)]
mod tests {
    use super::to_html;

    #[test]
    fn nothing_runs_or_loads() {
        let markdown =
            "<script>x</script>\n\n*a* <img src=x> ![b](http://e.test/b) [c](javascript:x) [d](https://e.test)";
        assert_eq!(
            to_html(markdown, |_| None),
            "&lt;script&gt;x&lt;/script&gt;\n<p><em>a</em> &lt;img src=x&gt; b c <a href=\"https://e.test\">d</a></p>\n"
        );
    }

    #[test]
    fn known_code_is_drawn() {
        let html = to_html("```\nshow\n```\n\n```\n<hide>\n```", |code| (code == "show").then(|| "<hr>".to_owned()));
        assert_eq!(html, "<hr>\n<pre><code>&lt;hide&gt;\n</code></pre>\n");
    }
}
