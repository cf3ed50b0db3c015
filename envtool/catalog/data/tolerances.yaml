# Wider ranges that a vendor declares compatible without having released them together.
- {torch_npu: [2.1.0.post17, 2.8.0, 2.7.1, 2.6.0.post3, 2.6.0, 2.5.1.post1, 2.1.0.post13, 2.5.1, 2.4.0.post4, 2.3.1.post6, 2.1.0.post12, 2.4.0.post2, 2.3.1.post4, 2.1.0.post10], cann: [8.0.RC2, 8.3.RC1], source: &s1 "https://www.hiascend.com/document/detail/zh/Pytorch/720/releasenote/releasenote_0005.html"}
