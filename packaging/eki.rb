# `make release` fills in the address, version and checksum, and writes dist/eki.rb.
class Eki < Formula
  desc "One queue for all the AI work on your machine"
  url "@URL@"
  version "@VERSION@"
  sha256 "@SHA256@"
  license "MIT"

  # Built here and not downloaded, so that Gatekeeper has no quarantined app to refuse.
  depends_on "go" => :build

  on_macos do
    depends_on macos: :ventura
  end

  def install
    system "make", "app", "VERSION=#{version}"
    libexec.install "bin/eki", "bin/eki-engine", "bin/eki-worker"
    bin.install_symlink libexec/"eki"
    if OS.mac?
      prefix.install "bin/Eki.app"
      bin.write_exec_script opt_prefix/"Eki.app/Contents/MacOS/eki-menu"
    else
      bin.install "bin/eki-menu"
    end
    generate_completions_from_executable(bin/"eki", "completion")
  end

  # There is no service block: one cannot record your PATH, or tell systemd to spare eki's workers.
  def caveats
    text = "To start the engine at login:\n  eki service install\n"
    text += "To put eki in the menu bar:\n  open #{opt_prefix}/Eki.app\n" if OS.mac?
    text
  end

  test do
    ENV["EKI_HOME"] = testpath/"home"
    ENV["EKI_DISCOVER_URLS"] = ""
    assert_match "hello", shell_output("#{bin}/eki run -- echo hello")
  ensure
    system bin/"eki", "engine", "stop"
  end
end
