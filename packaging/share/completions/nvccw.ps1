# Made by packaging/generate/generate.py.
Register-ArgumentCompleter -Native -CommandName nvccw, nvccw.exe -ScriptBlock {
    param($current, $command, $cursor)
    $words = @{
        '' = 'run doctor fix explain plan list config env setup init lock sync trust clean help version'
        'run' = '--yes --once --add-arch --toolkit --fast --timings --help'
        'doctor' = '--json --report --help'
        'fix' = '--yes --dry-run --toolkit --library --cache --help'
        'explain' = '--json --markdown --ports --help host-too-new host-too-old host-missing host-unusable host-substituted libstdcxx-mismatch glibc-header-conflict host-headers-too-new bad-pair isystem-usr-include wheels-of-two-releases mixed-toolkit-versions toolkit-part-missing toolkit-headers-missing cuda-libs-not-found nvlink-empty-archive cuda-home-is-a-list arch-too-new arch-too-old meaning-not-kept arch-native arch-unknown arch-unknown-to-pytorch ptx-newer-than-driver driver-too-old no-kernel-image host-flag-to-nvcc option-too-new no-32-bit ccbin-duplicated option-duplicated std-unsupported std-too-old missing-std-include missing-thrust-include cuda-api-removed needs-port changed-in-silence system-library-too-new toolkit-too-old arch-lacks-feature dependency-headers-missing submodule-missing opencv-without-cuda not-ported-to-windows toolkit-not-accepted missing-cuda-include cuda-function-redefined cudnn-api-removed nvidia-sdk-missing tensorrt-api-changed torch-cuda-mismatch torch-no-architecture torch-not-importable uv-cannot-match-torch build-module-missing torch-without-cuda python-headers-missing torch-headers-missing torch-api-removed torch-python-removed nvrtc-too-old pycuda-cache-damaged torch-too-old torch-abi-mismatch torch-not-loaded extension-without-cuda jit-cache-unwritable distutils-use-sdk torch-cannot-read-cl triton-helper-failed build-sees-no-cuda setuptools-too-new prebuilt-wheel-failed torch-turns-half-off torch-mkl-mismatch cmake-cuda-library-missing cmake-no-architecture cmake-version build-tool-missing opencv-contrib-missing cmake-package-missing sccache-too-old nvcc-check-failed cuda-library-not-loaded cuda-library-mismatch driver-not-loaded extension-dll-missing library-not-loaded library-too-old other-system sysroot-mixed glibc-too-old jit-part-missing cuda-library-not-linked conda-linker binutils-too-old binary-too-large driver-library-not-linked missing-pic out-of-memory compile-too-large disk-full temp-dir frontend-crash cl-not-in-path msvc-not-installed cl-path-vs-ccbin vcvars-failed vcvars-not-found x86-cl host-targets-unsupported-os msvc-stl-version-check msvc-traditional-preprocessor msvc-sdk-paths-missing non-ascii-path code-page msbuild-integration-missing gcc-flag-to-msvc msvc-runtime-mismatch msvc-linker-too-old untrusted-junction msvc-object-too-large path-too-long cudalink-target windows-macro-clash msvc-math-constants msbuild-rules-stale no-toolkit toolkit-not-installed host-not-installed profile-invalid profile-untrusted profile-exists options-file cannot-start cannot-read cannot-write no-gpu check-failed gpu-check-failed no-data-folder facade-toolkit-gone facade-differs setup-failed fix-failed lock-not-installed lock-outdated lock-invalid cache-unusable shadowed-shim conflicting-variables stale-cmake-folder usage internal-error profile-skipped coverage-needs-one-compiler stale-activation built-without-cuda no-code-for-gpu record-invalid stale-file port-failed edited-source mixed-objects layout-flag'
        'plan' = '--json --help'
        'list' = '--json --help'
        'config' = '--json --help'
        'env --shell' = 'sh bash zsh fish powershell cmd github'
        'env' = '--shell --undo --no-project --json --help'
        'setup' = '--undo --print --help'
        'init' = '--force --help'
        'lock' = '--upgrade --help'
        'sync' = '--yes --dry-run --help'
        'trust' = '--revoke --help'
        'clean' = '--yes --dry-run --idle --help'
        'help' = '--help run doctor fix explain plan list config env setup init lock sync trust clean help version'
        'version' = '--help'
    }
    $before = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
    $place = if ($before) { "$($before[0]) $($before[-1])" } else { '' }
    if (-not $words.ContainsKey($place)) { $place = $before[0] }
    "$($words[$place])".Split(' ') | Where-Object { $_ -and $_.StartsWith($current) }
}
