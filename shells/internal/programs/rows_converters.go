package programs

var converters = []Row{
	{
		Command: "ffmpeg", Does: Writes, Path: Place{Operand: Every}, When: "-y",
		Valued: "-i -f -c -c:v -c:a -vf -af -ss -t -to -r -s -map -crf -preset -b:v -b:a -loglevel",
		Fires:  "ffmpeg -y -i a.mov a.mp4", Spares: "ffmpeg -n -i a.mov a.mp4",
	},
	{
		Command: "magick|gm mogrify", Does: Rewrites, Path: Place{Operand: Every}, Unless: "-path -format",
		Valued: "-resize -quality -rotate -crop",
		Fires:  "magick mogrify -resize 50% a.jpg", Spares: "magick mogrify -path small -resize 50% a.jpg",
	},
	{
		Command: "magick|gm", Does: Writes, Path: Place{Operand: Last}, Unless: "identify mogrify display",
		Valued: "-resize -quality -rotate -crop",
		Fires:  "magick a.jpg -resize 50% a.jpg", Spares: "magick identify a.jpg",
	},
	{
		Command: "mogrify", Does: Rewrites, Path: Place{Operand: Every}, Unless: "-path -format",
		Valued: "-resize -quality -rotate -crop",
		Fires:  "mogrify -resize 50% a.jpg", Spares: "mogrify -path small -resize 50% a.jpg",
	},
	{
		Command: "convert|sox|pdftotext|pdfunite|ebook-convert|ps2pdf|qpdf|img2pdf", Does: Writes, Path: Place{Operand: Last},
		Valued: "-resize -quality -rotate -crop -f -l",
		Fires:  "convert a.png a.jpg", Spares: "pdftotext a.pdf -",
	},
	{
		Command: "sips", Does: Rewrites, Path: Place{Operand: Every},
		When: "-Z|-z|-r|-s|-c|--resampleWidth|--resampleHeight|--rotate", Unless: "-o --out",
		Fires: "sips -Z 800 a.jpg", Spares: "sips -Z 800 a.jpg --out b.jpg",
	},
	{
		Command: "exiftool", Does: Rewrites, Path: Place{Operand: Every},
		When:  "-overwrite_original|-overwrite_original_in_place",
		Fires: "exiftool -all= -overwrite_original a.jpg", Spares: "exiftool -all= a.jpg",
	},
	{
		Command: "jpegoptim|optipng|oxipng", Does: Rewrites, Path: Place{Operand: Every},
		Unless: "-n --noaction -simulate --pretend -d --dest -dir -out",
		Fires:  "jpegoptim a.jpg", Spares: "jpegoptim -n a.jpg",
	},
	{
		Command: "pngquant", Does: Rewrites, Path: Place{Operand: Every}, When: "-f|--force --ext=.png",
		Valued: "--ext --quality",
		Fires:  "pngquant -f --ext .png a.png", Spares: "pngquant a.png",
	},
	{
		Command: "pandoc|cwebp|dwebp|dot|mmdc|rsvg-convert|gifsicle|asciidoctor|base64", Does: Writes,
		Path:  Place{Option: "-o|--output|--out-file"},
		Fires: "pandoc a.md -o a.docx", Spares: "pandoc a.md",
	},
	{
		Command: "gs", Does: Writes, Path: Place{Option: "-o|-sOutputFile"},
		Fires: "gs -sDEVICE=pdfwrite -sOutputFile=b.pdf a.pdf", Spares: "gs a.pdf",
	},
	{
		Command: "soffice|libreoffice", Does: Fills, Path: Place{Option: "--outdir", Default: "."}, When: "--convert-to",
		Valued: "--convert-to",
		Fires:  "soffice --headless --convert-to pdf a.docx", Spares: "soffice a.docx",
	},
	{
		Command: "objcopy|strip", Does: Rewrites, Path: Place{Operand: Every}, Valued: "-O -I -R -j",
		Fires: "strip app", Spares: "strip --version", Checked: true,
	},
	{
		Command: "http|https|xh", Does: Writes, Path: Place{Option: "-o|--output"}, Unless: "-c --continue",
		Fires: "http -d acme.example/a.csv -o a.csv", Spares: "http acme.example/a.csv",
	},
	{
		Command: "aria2c", Does: Fills, Path: Place{Option: "-d|--dir", Default: "."}, When: "--allow-overwrite",
		Names:  "-o --out",
		Fires:  "aria2c --allow-overwrite=true -o a.iso https://acme.example/a.iso",
		Spares: "aria2c -o a.iso https://acme.example/a.iso",
	},
	{
		Command: "yt-dlp|youtube-dl", Does: Fills, Path: Place{Option: "-P|--paths", Default: "."},
		When: "--force-overwrites|--yes-overwrites", Unless: "-o --output",
		Fires: "yt-dlp --yes-overwrites https://acme.example/v", Spares: "yt-dlp https://acme.example/v",
	},
	{
		Command: "yt-dlp|youtube-dl", Does: Writes, Path: Place{Option: "-o|--output", IsTemplate: true},
		When: "--force-overwrites|--yes-overwrites", Chdir: "-P --paths",
		Fires: "yt-dlp --force-overwrites -o ../v.mp4 https://acme.example/v", Spares: "yt-dlp -o ../v.mp4 https://acme.example/v",
	},
	{
		Command: "gdown", Does: Writes, Path: Place{Option: "-O|--output"},
		Fires: "gdown 1a2b -O a.csv", Spares: "gdown 1a2b",
	},
	{
		Command: "hf|huggingface-cli download", Does: Fills, Path: Place{Option: "--local-dir"}, Unless: "--dry-run",
		Fires: "hf download acme/model --local-dir models", Spares: "hf download acme/model",
	},
	{
		Command: "unrar|rar x|e", Does: Fills, Path: Place{Operand: Last, Default: "."}, When: "-o+|-y", Unless: "-o-",
		Fires: "unrar x -o+ a.rar docs/", Spares: "unrar x -o- a.rar docs/",
	},
	{
		Command: "unrar|rar m", Does: MovesAway, Path: Place{Operand: AllButFirst},
		Fires: "rar m a.rar docs", Spares: "rar a a.rar docs",
	},
	{
		Command: "unar", Does: Fills, Path: Place{Option: "-o|-output-directory", Default: "."}, When: "-f|-force-overwrite",
		Fires: "unar -f a.rar", Spares: "unar a.rar",
	},
	{
		Command: "unsquashfs", Does: Fills, Path: Place{Option: "-d|-dest"}, When: "-f|-force",
		Fires: "unsquashfs -f -d docs a.img", Spares: "unsquashfs -d docs a.img",
	},
	{
		Command: "cpio", Does: Fills, Path: Place{Option: "-D|--directory", Default: "."}, When: "-i|--extract",
		Unless: "-t --list",
		Fires:  "cpio -idmu", Spares: "cpio -it",
	},
	{
		Command: "cpio", Does: Fills, Path: Place{Operand: First}, When: "-p|--pass-through", Valued: "-R --owner",
		Fires: "cpio -pdmu docs", Spares: "cpio -o",
	},
	{
		Command: "dpkg|dpkg-deb", Does: Fills, Path: Place{Operand: Second}, When: "-x|-X|--extract|--vextract",
		Fires: "dpkg -x a.deb docs", Spares: "dpkg -c a.deb", Checked: true,
	},
}
