//! Each test here runs itself again, under a cap on memory and processor time.

use std::process::Command;

use super::*;

fn capped(test: impl FnOnce()) {
    if std::env::var_os("CAPPED").is_some() {
        return test();
    }
    let output = Command::new("sh")
        .args([
            "-c",
            r#"ulimit -v 300000 && ulimit -t 10 && exec "$0" --exact "$1""#,
        ])
        .arg(std::env::current_exe().unwrap())
        .arg(std::thread::current().name().unwrap())
        .envs([("CAPPED", "1"), ("RUST_BACKTRACE", "0")])
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("1 passed"),
        "{output:?}"
    );
}

#[test]
fn copies_of_a_changing_map_share_all_but_the_change() {
    capped(|| {
        let rows = vec!["#".repeat(1500); 1500];
        let mut map = Tilemap::from_ascii(&rows, &[('#', &image(&["r"]))]).unwrap();
        let mut history = Vec::new();
        for tick in 0..3000 {
            history.push(map.clone());
            map.set_tile("tiles", (tick / 2, tick % 1500), None)
                .unwrap();
        }
        assert!(history[8].is_solid((4, 8)) && !history[9].is_solid((4, 8)));
    });
}

#[test]
#[cfg(feature = "tiled")]
fn a_map_of_too_many_cells_is_refused_before_any_is_read() {
    use base64::prelude::*;
    use std::io::Write;
    capped(|| {
        // Each layer has only its first rows, so reading one would give another error.
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        let row = [1, 0, 0, 0].repeat(9000);
        (0..90).for_each(|_| packer.write_all(&row).unwrap());
        let data = BASE64_STANDARD.encode(packer.finish().unwrap());
        let layer = format!(
            "<layer width='9000' height='9000'><data encoding='base64' compression='zlib'>{data}</data></layer>"
        );
        let text = map_files::tmx(9000, 9000, 1, &[map_files::RGB, &layer.repeat(3)].concat());
        assert_fails(
            map_files::load(&Folder::new(), text),
            &["243000000 cells", "limit"],
        );
    });
}

#[test]
#[cfg(feature = "tiled")]
fn a_search_of_a_vast_map_costs_what_it_touches() {
    capped(|| {
        let ring = map_files::layer(3, "", "1,1,1,1,0,1,1,1,1");
        let text = map_files::tmx(65_536, 65_536, 1, &[map_files::RGB, &ring].concat());
        let map = map_files::load(&Folder::new(), text).unwrap();
        assert_eq!(
            map.path((60_000, 9), (60_000, 60_009)).unwrap().len(),
            60_000
        );
        for _ in 0..100 {
            assert_eq!(map.path((60_000, 60_000), (1.5, 1.5)), None);
            assert_eq!(map.raycast((99, 99), (0, 0)), Some(vec2(3.0, 3.0)));
        }
    });
}

#[test]
fn a_stub_of_a_huge_image_is_refused_before_memory_is_taken() {
    capped(|| {
        assert_fails(
            Image::load("tests/assets/files/truncated-16384.png"),
            &["truncated"],
        );
        // Each file has the 16,384 in its width and height, at these places.
        let enlarged = |name: &str, places: &[usize], side: [u8; 2]| {
            let mut bytes = fs::read(Path::new("tests/assets/files").join(name)).unwrap();
            let jpeg_frame = bytes
                .windows(2)
                .position(|pair| pair == [0xFF, 0xC0])
                .unwrap_or(0);
            for place in places {
                bytes[jpeg_frame + place..][..2].copy_from_slice(&side);
            }
            Image::from_bytes(&bytes)
        };
        #[cfg(feature = "jpeg")]
        assert_fails(enlarged("rgb.jpg", &[5, 7], [64, 0]), &["truncated"]);
        assert_fails(enlarged("red.bmp", &[18, 22], [0, 64]), &["truncated"]);
        #[cfg(feature = "gif")]
        assert_fails(
            enlarged("red.gif", &[6, 8, 32, 34], [0, 64]),
            &["truncated"],
        );
        #[cfg(feature = "aseprite")]
        assert_fails(
            enlarged("tilemap-layer.aseprite", &[8, 10], [1, 64]),
            &["16385x16385"],
        );
        assert!(enlarged("t.png", &[18, 22], [64, 0]).is_err());
    });
}
