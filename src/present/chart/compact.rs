//! Makes plotters' SVG cheap to lay out. A browser pays for each element and each attribute, and
//! plotters writes an element for every dash and repeats every default.

/// Attributes that say what an element would have anyway.
const DEFAULTS: [&str; 3] = [r#" opacity="1""#, r#" stroke="none""#, r#" stroke-width="1""#];

/// The elements of a plotters document, without its root. Lines that follow each other in one style
/// become one path, and text takes its font from the root.
pub fn elements(document: &str) -> String {
    let mut svg = String::with_capacity(document.len());
    let mut open_path: Option<&str> = None;
    // Each tag stands on a line of its own, and so does each text, whose `<` is escaped.
    for line in document.lines().skip(1).filter(|line| *line != "</svg>") {
        let polyline = line.strip_prefix("<polyline").and_then(|rest| rest.split_once(r#" points=""#));
        if open_path.is_some() && open_path != polyline.map(|(style, _)| style) {
            svg += r#""/>"#;
            open_path = None;
        }
        match polyline {
            Some((style, points)) => {
                if open_path.replace(style).is_none() {
                    svg.extend(["<path", &plain(style, "stroke"), r#" d=""#]);
                }
                svg.extend(["M", points.trim_end_matches([' ', '"', '/', '>'])]);
            }
            None if line.starts_with("<text") => svg += &plain(&without_font(line), "fill"),
            None if line.starts_with('<') => svg += &plain(line, "fill"),
            None => svg += line,
        }
    }
    svg + if open_path.is_some() { r#""/>"# } else { "" }
}

/// `opacity` would give an element a layer of its own, which the opacity of its one `paint` does not.
fn plain(tag: &str, paint: &str) -> String {
    let tag = DEFAULTS.iter().fold(tag.to_owned(), |tag, default| tag.replace(default, ""));
    tag.replace(" opacity=", &format!(" {paint}-opacity="))
}

fn without_font(tag: &str) -> String {
    tag.split(' ').filter(|attribute| !attribute.starts_with("font-")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use plotters::prelude::*;

    #[test]
    fn lines_of_one_style_join_and_text_is_left_alone() {
        let mut document = String::new();
        let area = SVGBackend::with_string(&mut document, (9, 9)).into_drawing_area();
        for (y, colour) in [(1, RED.mix(0.5)), (2, RED.mix(0.5)), (3, BLUE.mix(1.0))] {
            area.draw(&PathElement::new([(0, y), (5, y)], colour.stroke_width(2))).unwrap();
        }
        area.draw(&Text::new("<polyline font-x", (0, 0), ("sans-serif", 9))).unwrap();
        area.present().unwrap();
        drop(area);
        let want = concat!(
            r##"<path fill="none" stroke-opacity="0.5" stroke="#FF0000" stroke-width="2" d="M0,1 5,1M0,2 5,2"/>"##,
            r##"<path fill="none" stroke="#0000FF" stroke-width="2" d="M0,3 5,3"/>"##,
            r##"<text x="0" y="0" dy="0.76em" text-anchor="start" fill="#000000">&lt;polyline font-x</text>"##,
        );
        assert_eq!(super::elements(&document), want);
    }
}
