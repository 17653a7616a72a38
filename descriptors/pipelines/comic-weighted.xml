<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="question">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question_type">
      <import name="cas_pipeline.descriptors.engines.QuestionTyper"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_lexicon">
      <import name="cas_pipeline.descriptors.pipelines.lexicon"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_givenness">
      <import name="cas_pipeline.descriptors.engines.Givenness"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="keywords">
      <import name="cas_pipeline.descriptors.engines.KeywordFinder"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="target_focus">
      <import name="cas_pipeline.descriptors.engines.FocusMarker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="text">
      <import name="cas_pipeline.descriptors.engines.LemmaCounter"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="answer">
      <import name="cas_pipeline.descriptors.pipelines.preprocess"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="spelling">
      <import name="cas_pipeline.descriptors.engines.SpellChecker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="lexicon">
      <import name="cas_pipeline.descriptors.pipelines.lexicon"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="givenness">
      <import name="cas_pipeline.descriptors.engines.Givenness"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="focus">
      <import name="cas_pipeline.descriptors.engines.FocusMarker"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="selector">
      <import name="cas_pipeline.descriptors.engines.TargetSelector"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="similarity">
      <import name="cas_pipeline.descriptors.engines.WordSimilarity"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="aligner">
      <import name="cas_pipeline.descriptors.engines.Aligner"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="features">
      <import name="cas_pipeline.descriptors.engines.ComicFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="pos">
      <import name="cas_pipeline.descriptors.engines.PosFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="question_features">
      <import name="cas_pipeline.descriptors.engines.QuestionFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="focus_features">
      <import name="cas_pipeline.descriptors.engines.FocusFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="tfidf">
      <import name="cas_pipeline.descriptors.engines.TfIdfFeatureExtractor"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="grader">
      <import name="cas_pipeline.descriptors.engines.MemoryBasedGrader"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="combiner">
      <import name="cas_pipeline.descriptors.engines.BestTargetCombiner"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="diagnoser">
      <import name="cas_pipeline.descriptors.engines.Diagnoser"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>comic-weighted</name>
    <description>CoMiC with focus, and with its alignments weighted by part of speech, tf.idf and question type (Rudzewitz 2015).</description>
    <configurationParameters>
      <configurationParameter>
        <name>focus</name>
        <type>String</type>
        <overrides>
          <parameter>aligner/focus</parameter>
        </overrides>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>focus</name>
        <value><string>choices</string></value>
      </nameValuePair>
    </configurationParameterSettings>
    <flowConstraints>
      <fixedFlow>
        <node>question</node>
        <node>question_type</node>
        <node>target</node>
        <node>target_lexicon</node>
        <node>target_givenness</node>
        <node>keywords</node>
        <node>target_focus</node>
        <node>text</node>
        <node>answer</node>
        <node>spelling</node>
        <node>lexicon</node>
        <node>givenness</node>
        <node>focus</node>
        <node>selector</node>
        <node>similarity</node>
        <node>aligner</node>
        <node>features</node>
        <node>pos</node>
        <node>question_features</node>
        <node>focus_features</node>
        <node>tfidf</node>
        <node>grader</node>
        <node>combiner</node>
        <node>diagnoser</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Alignment</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.FeatureSet</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <sofaMappings>
    <sofaMapping>
      <componentKey>question</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>question</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_lexicon</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_givenness</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>keywords</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>text</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>text</aggregateSofaName>
    </sofaMapping>
    <sofaMapping>
      <componentKey>target_focus</componentKey>
      <componentSofaName>_InitialView</componentSofaName>
      <aggregateSofaName>target</aggregateSofaName>
    </sofaMapping>
  </sofaMappings>
</analysisEngineDescription>
