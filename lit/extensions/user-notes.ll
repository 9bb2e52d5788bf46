; RUN: spirv-llc -O0 -mtriple=spirv64v1.2 --spirv-ext=+SPV_GOOGLE_hlsl_functionality1,+SPV_GOOGLE_user_type %s -o - | FileCheck %s --check-prefix=ON
; RUN: spirv-llc -O0 -mtriple=spirv64v1.2 --spirv-ext=+SPV_GOOGLE_hlsl_functionality1,+SPV_GOOGLE_user_type %s -filetype=obj -o - | spirv-val -
; RUN: spirv-llc -O0 -mtriple=spirv64v1.2 %s -o - | FileCheck %s --check-prefix=OFF --implicit-check-not=OpExtension

; ON:      {{UserSemantic|HlslSemanticGOOGLE}} "meaning"
; ON:      UserTypeGOOGLE "kind"
; OFF-NOT: "meaning"
; OFF-NOT: "kind"

@v = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 5635, !"meaning"}, !{i32 5636, !"kind"}}
